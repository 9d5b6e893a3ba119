// Headless Chromium, through the DevTools protocol on a pair of pipes.
import { Calls } from "./calls.mjs";

const KEY_CODES = {
  Backspace: 8, Tab: 9, Enter: 13, Escape: 27, PageUp: 33, PageDown: 34, End: 35, Home: 36,
  ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40,
};

// Containers have no user namespaces for the sandbox, and the page is our own. No host name resolves.
const prepare = (home) => [
  "--headless", "--no-sandbox", "--no-zygote", "--disable-gpu", "--disable-dev-shm-usage", "--disable-smooth-scrolling",
  "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", `--user-data-dir=${home}`,
  "--no-startup-window", "--remote-debugging-pipe",
];

async function connect(child) {
  const [toBrowser, fromBrowser] = child.stdio.slice(3);
  const calls = new Calls((text) => toBrowser.write(`${text}\0`));
  let unread = "";
  fromBrowser.setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop();
    for (const message of messages) calls.receive(message);
  });
  const { targetId } = await calls.call("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await calls.call("Target.attachToTarget", { targetId, flatten: true });
  const call = (method, params) => calls.call(method, params, { sessionId });
  await call("Page.enable");
  await call("Emulation.setFocusEmulationEnabled", { enabled: true });

  return {
    async open(url, size) {
      await call("Emulation.setDeviceMetricsOverride", { ...size, deviceScaleFactor: 1, mobile: false });
      await Promise.all([calls.event("Page.loadEventFired"), call("Page.navigate", { url })]);
    },
    async evaluate(expression) {
      const { result, exceptionDetails } = await call("Runtime.evaluate", { expression, awaitPromise: true });
      if (exceptionDetails) throw new Error(result.description);
      return result.value;
    },
    async press(key) {
      const text = key.length === 1 ? key : { Enter: "\r" }[key];
      for (const type of ["keyDown", "keyUp"])
        await call("Input.dispatchKeyEvent", { type, key, text, windowsVirtualKeyCode: KEY_CODES[key] });
    },
    async screenshot() {
      const { cssContentSize } = await call("Page.getLayoutMetrics");
      const clip = { ...cssContentSize, width: await this.evaluate("innerWidth"), scale: 1 };
      return (await call("Page.captureScreenshot", { clip, captureBeyondViewport: true })).data;
    },
  };
}

export const chromium = { name: "chromium", prepare, connect };
