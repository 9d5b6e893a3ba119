// Put before a page's own scripts by browser.bash. It gives the steps of a test what they use.
"use strict";

const pageFaults = [];
addEventListener("error", (event) => pageFaults.push(`${event.message} (line ${event.lineno})`));
addEventListener("unhandledrejection", (event) => pageFaults.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => pageFaults.push(`it asked for ${event.blockedURI}`));

function drivePage(steps) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const check = (holds, what) => {
    if (!holds) throw new Error(what);
  };
  const one = (selector) => all(selector)[0] ?? check(false, `nothing matches ${selector}`);
  const pause = (milliseconds = 50) => new Promise((resume) => setTimeout(resume, milliseconds));
  const aids = {
    all, one, check, pause,
    equal: (actual, expected) => check(actual === expected, `expected ${expected}, got ${actual}`),
    shows: (selector, text) =>
      check(one(selector).textContent.includes(text), `"${text}" is not in: ${one(selector).textContent}`),
    press: (key) =>
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true })),
    // x and y are shares of the element's width and height.
    point: (node, type, x, y) => {
      const box = node.getBoundingClientRect();
      const place = { clientX: box.left + x * box.width, clientY: box.top + y * box.height };
      node.dispatchEvent(new PointerEvent(type, { ...place, bubbles: true }));
    },
  };
  addEventListener("load", async () => {
    await steps(aids).catch((fault) => pageFaults.push(fault.message));
    await pause();
    document.documentElement.replaceChildren(`verdict: ${pageFaults.join("; ") || "held"}.`);
  });
}
