// Headless Firefox, through WebDriver BiDi on a port of the loopback address that it chooses.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { get } from "node:http";
import { Calls } from "./calls.mjs";

const KEY_VALUES = {
  Backspace: "\uE003", Tab: "\uE004", Enter: "\uE006", Escape: "\uE00C", PageUp: "\uE00E", PageDown: "\uE00F",
  End: "\uE010", Home: "\uE011", ArrowLeft: "\uE012", ArrowUp: "\uE013", ArrowRight: "\uE014", ArrowDown: "\uE015",
};

// No host name resolves, and no process starts that the page does not need.
const PREFERENCES = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.process.enabled": false,
  "dom.ipc.processPrelaunch.enabled": false,
  "extensions.webextensions.remote": false,
  "browser.newtabpage.enabled": false,
  "browser.newtab.preload": false,
  "general.smoothScroll": false,
};

function prepare(home) {
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(`${home}/user.js`, lines.join(""));
  return ["--headless", "--no-remote", "--profile", home, "--remote-debugging-port", "0", "about:blank"];
}

// Node has a WebSocket only from version 22. Firefox sends each message as one frame of text, and ours are short.
async function openWebSocket(port, receive) {
  const [WHOLE_TEXT, MASKED, LENGTH_IN_2_BYTES, LENGTH_IN_8_BYTES] = [0x81, 0x80, 126, 127];
  const MASK = [1, 2, 3, 4]; // Firefox takes any but zero
  const headers = {
    Connection: "Upgrade", Upgrade: "websocket", "Sec-WebSocket-Version": 13, "Sec-WebSocket-Key": randomBytes(16).toString("base64"),
  };
  const [, socket] = await once(get({ host: "127.0.0.1", port, path: "/session", headers }), "upgrade");
  let unread = Buffer.alloc(0);

  function takeFrame() {
    const start = { [LENGTH_IN_2_BYTES]: 4, [LENGTH_IN_8_BYTES]: 10 }[unread[1]] ?? 2;
    if (unread.length < start) return false;
    const end = start + (start === 2 ? unread[1] : unread.subarray(2, start).reduce((length, byte) => length * 256 + byte));
    if (unread.length < end) return false;
    if (unread[0] === WHOLE_TEXT) receive(unread.toString("utf8", start, end));
    unread = unread.subarray(end);
    return true;
  }

  // The socket breaks when the browser ends, which drive.mjs sees for itself.
  socket.setNoDelay().on("error", () => {}).on("data", (bytes) => {
    unread = Buffer.concat([unread, bytes]);
    while (takeFrame());
  });
  return (text) => {
    const bytes = Buffer.from(text);
    const length = bytes.length < LENGTH_IN_2_BYTES ? [MASKED | bytes.length] : [MASKED | LENGTH_IN_2_BYTES, bytes.length >> 8, bytes.length];
    socket.write(Buffer.from([WHOLE_TEXT, ...length, ...MASK, ...bytes.map((byte, i) => byte ^ MASK[i % 4])]));
  };
}

async function connect(child) {
  const port = await new Promise((found) => {
    let log = "";
    child.stderr.on("data", (text) => {
      log += text;
      const match = log.match(/BiDi listening on ws:\S+:(\d+)\s/);
      if (match) found(match[1]);
    });
  });
  const calls = new Calls(await openWebSocket(port, (text) => calls.receive(text)));
  await calls.call("session.new", { capabilities: {} });
  // In the first tab, the address bar has the focus.
  const { context } = await calls.call("browsingContext.create", { type: "tab" });
  const call = (method, params) => calls.call(method, { context, ...params });

  return {
    async open(url, viewport) {
      await call("browsingContext.setViewport", { viewport });
      await call("browsingContext.navigate", { url, wait: "complete" });
    },
    async evaluate(expression) {
      const { result, exceptionDetails } = await calls.call("script.evaluate", { expression, target: { context }, awaitPromise: true });
      if (exceptionDetails) throw new Error(exceptionDetails.text);
      return result.value;
    },
    async press(key) {
      const actions = ["keyDown", "keyUp"].map((type) => ({ type, value: KEY_VALUES[key] ?? key }));
      await call("input.performActions", { actions: [{ type: "key", id: "keyboard", actions }] });
    },
    screenshot: async () => (await call("browsingContext.captureScreenshot", { origin: "document" })).data,
  };
}

export const firefox = { name: "firefox", prepare, connect };
