// Put before a page's own scripts by browser.bash. It gives the steps of a test what they use.
"use strict";

const pageFaults = [];
addEventListener("error", (event) => pageFaults.push(`${event.message} (line ${event.lineno})`));
addEventListener("unhandledrejection", (event) => pageFaults.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => pageFaults.push(`it asked for ${event.blockedURI}`));

function drivePage(steps) {
  // What is as wide as its zoom or its depth makes it, and scrolls by design.
  const SCROLLERS = ".flame, .window, .roll-window, .gallery .large, .tree .scroll";
  const MOST_TABS = 60;
  const MOST_MILLISECONDS = 30000;

  // A script cannot press a key for real, so drive.mjs calls `nextRequest` for keys to press, and at last for the faults.
  let answer, resume;
  const request = (what) => new Promise((done) => {
    resume = done;
    answer(JSON.stringify(what));
  });
  window.nextRequest = () => new Promise((give) => {
    answer = give;
    resume();
  });

  const all = (selector) => [...document.querySelectorAll(selector)];
  const check = (holds, what) => {
    if (!holds) throw new Error(what);
  };
  const one = (selector) => all(selector)[0] ?? check(false, `nothing matches ${selector}`);
  const pause = () => new Promise((done) => setTimeout(done, 10));
  const press = (...keys) => request({ keys });

  async function until(holds) {
    for (const start = Date.now(); !holds(); await pause()) check(Date.now() - start < MOST_MILLISECONDS, `never: ${holds}`);
  }

  // Nothing scrolls sideways or spills out of its box, but for what is meant to. A mark may stick out by 2 px.
  function fits() {
    // To measure a row that the browser has skipped would lay out its whole list again.
    const spills = (node) => node.checkVisibility({ contentVisibilityAuto: true }) &&
      node.clientWidth > 0 && node.scrollWidth > node.clientWidth + 2 &&
      !["hidden", "clip"].includes(getComputedStyle(node).overflowX) && !node.closest(SCROLLERS);
    const node = all("html, body, body *").findLast(spills);
    check(!node, `${node?.scrollWidth} px overflow the ${node?.clientWidth} of ${node?.outerHTML.slice(0, 200)}`);
  }

  async function tabTo(selector) {
    for (let tabs = 0; !document.activeElement.matches(selector); tabs++) {
      check(tabs < MOST_TABS, `Tab does not reach ${selector}`);
      await press("Tab");
    }
  }

  const aids = {
    all, one, check, until, fits, press, tabTo,
    equal: (actual, expected) => check(actual === expected, `expected ${expected}, got ${actual}`),
    shows: (selector, text) =>
      check(one(selector).textContent.includes(text), `"${text}" is not in: ${one(selector).textContent}`),
    type: (text) => press(...text),
    // x and y are shares of the element's width and height.
    point: (node, type, x, y) => {
      const box = node.getBoundingClientRect();
      const place = { clientX: box.left + x * box.width, clientY: box.top + y * box.height };
      node.dispatchEvent(new PointerEvent(type, { ...place, bubbles: true }));
    },
  };

  async function run() {
    await until(() => [...document.images].every((image) => image.complete));
    fits();
    await steps(aids);
    await pause();
    fits();
  }

  resume = async () => {
    await run().catch((fault) => pageFaults.push(fault.message));
    request({ faults: pageFaults });
  };
}
