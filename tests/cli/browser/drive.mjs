// drive.mjs FOLDER BROWSER,... [SCREENSHOT_PREFIX]: runs the steps of FOLDER/page.html in each browser at each width.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "./chromium.mjs";
import { firefox } from "./firefox.mjs";

const SIZES = [{ width: 1280, height: 900 }, { width: 400, height: 800 }];
const MOST_SECONDS = 120;
const [folder, names, screenshotPrefix] = process.argv.slice(2);

async function runSteps(tab, size) {
  await tab.open(pathToFileURL(resolve(folder, "page.html")).href, size);
  const width = await tab.evaluate("innerWidth");
  if (width !== size.width) return [`the window is ${width} px wide`];
  for (;;) {
    const { keys, faults } = JSON.parse(await tab.evaluate("nextRequest()"));
    if (faults) return faults;
    for (const key of keys) await tab.press(key);
  }
}

async function runAtEachSize(name, tab) {
  const faults = [];
  for (const size of SIZES) {
    faults.push(...(await runSteps(tab, size)).map((fault) => `${name} at ${size.width} px: ${fault}`));
    if (screenshotPrefix) writeFileSync(`${screenshotPrefix}-${name}-${size.width}.png`, await tab.screenshot(), "base64");
  }
  return faults;
}

// A browser gets a home of its own, no proxy or display of the user's, and a process group, which is how it is ended.
async function runIn(browser) {
  const home = mkdtempSync(resolve(folder, browser.name));
  let child, log = "";
  const ended = new Promise((_, fail) => {
    child = spawn(browser.name, browser.prepare(home), {
      env: { PATH: process.env.PATH, HOME: home }, stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"], detached: true,
    });
    child.stderr.on("data", (text) => (log += text));
    child.on("error", fail).on("exit", () => fail(new Error("it has ended")));
    setTimeout(() => fail(new Error(`no result in ${MOST_SECONDS} s`)), MOST_SECONDS * 1000);
  });
  const isRunning = () => child.pid && child.exitCode === null && child.signalCode === null;
  const stop = () => isRunning() && process.kill(-child.pid, "SIGKILL");
  process.on("exit", stop);
  try {
    return await Promise.race([ended, browser.connect(child).then((tab) => runAtEachSize(browser.name, tab))]);
  } catch (fault) {
    return [`${browser.name}: ${fault.message}\n${log.slice(-2000)}`];
  } finally {
    if (stop()) await once(child, "exit");
  }
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));
const browsers = names.split(",").map((name) => ({ chromium, firefox })[name]);
const faults = (await Promise.all(browsers.map(runIn))).flat();
for (const fault of faults) console.error(fault);
process.exit(faults.length > 0 ? 1 : 0);
