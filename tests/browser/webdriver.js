// A WebDriver client for Debian's Firefox and WebKit, which Playwright cannot control. WebKit takes commands over
// HTTP, and Firefox over its Marionette socket.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

// Loading Python can take over a minute on a busy machine.
const TIMEOUT_MS = 180_000;
const ELEMENT_KEY = "element-6066-11e4-a52e-4f735466cecf";

/** Polls until `condition` returns a truthy value, and returns it. Throws after `TIMEOUT_MS`. */
async function waitUntil(condition, description) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    let lastError;
    try {
      const result = await condition();
      if (result) return result;
    } catch (error) {
      lastError = error;
    }
    if (Date.now() > deadline)
      throw new Error(`timed out after ${TIMEOUT_MS} ms waiting for ${description}`, { cause: lastError });
    await sleep(100);
  }
}

/** Spawns the command from `buildCommand` with a temporary home directory, and kills it when `test` ends. */
function launchBrowser(test, buildCommand) {
  const homeDirectory = mkdtempSync(join(tmpdir(), "noughts-browser-"));
  const [program, ...args] = buildCommand(homeDirectory);
  const env = { ...process.env, HOME: homeDirectory, TMPDIR: homeDirectory, LANG: "C.UTF-8", LANGUAGE: "en" };
  const child = spawn(program, args, { env, stdio: "ignore", detached: true });
  const exitPromise = once(child, "exit");
  test.after(async () => {
    if (child.exitCode === null) process.kill(-child.pid);
    await exitPromise;
    rmSync(homeDirectory, { recursive: true, force: true, maxRetries: 10 });
  });
  return homeDirectory;
}

/** Creates a page object. `sendCommand` takes a command's Marionette name, its HTTP path, and its parameters. */
function createPage(sendCommand) {
  const executeScript = (script, ...args) => sendCommand("ExecuteScript", "execute/sync", { script, args });
  const getText = (selector) =>
    executeScript("return document.querySelector(arguments[0])?.textContent ?? ''", selector);
  const sendElementCommand = (name, path, selector, fields) =>
    waitUntil(async () => {
      const element = await sendCommand("FindElement", "element", { using: "css selector", value: selector });
      await sendCommand(name, `element/${element[ELEMENT_KEY]}/${path}`, { id: element[ELEMENT_KEY], ...fields });
      return true;
    }, selector);
  return {
    executeScript,
    goto: (url) => sendCommand("Navigate", "url", { url }),
    reload: () => sendCommand("Refresh", "refresh", {}),
    back: () => sendCommand("Back", "back", {}),
    click: (selector) => sendElementCommand("ElementClick", "click", selector),
    clear: (selector) => sendElementCommand("ElementClear", "clear", selector),
    type: (selector, text) => sendElementCommand("ElementSendKeys", "value", selector, { text }),
    waitForElement: (selector) =>
      waitUntil(() => executeScript("return document.querySelector(arguments[0]) !== null", selector), selector),
    waitForText: (selector, expectedText) =>
      waitUntil(async () => (await getText(selector)).includes(expectedText), `“${expectedText}”`),
    sendCommand,
  };
}

export async function startFirefox(test, program) {
  const profile = launchBrowser(test, (homeDirectory) => {
    writeFileSync(join(homeDirectory, "user.js"), 'user_pref("marionette.port", 0);\n');
    return [program, "--headless", "--marionette", "--no-remote", "--profile", homeDirectory];
  });
  const port = await waitUntil(() => Number(readFileSync(join(profile, "MarionetteActivePort"), "utf8")), "Firefox");
  const socket = connect(port, "127.0.0.1");
  // The browser is killed while the socket is still open.
  socket.on("error", () => undefined).unref();
  const chunks = socket[Symbol.asyncIterator]();
  let buffer = Buffer.alloc(0);

  // A packet is its length in bytes, a colon, and JSON.
  async function receivePacket() {
    for (;;) {
      const start = buffer.indexOf(":") + 1;
      const end = start + Number(buffer.subarray(0, start - 1));
      if (start > 0 && buffer.length >= end) {
        const packet = JSON.parse(buffer.subarray(start, end));
        buffer = buffer.subarray(end);
        return packet;
      }
      buffer = Buffer.concat([buffer, (await chunks.next()).value]);
    }
  }

  async function sendCommand(name, _path, parameters) {
    const packet = JSON.stringify([0, 1, `WebDriver:${name}`, parameters]);
    socket.write(`${Buffer.byteLength(packet)}:${packet}`);
    const [, , error, reply] = await receivePacket();
    if (error) throw new Error(`${name}: ${error.message}`);
    return reply?.value;
  }

  await receivePacket();
  await sendCommand("NewSession", "", {});
  return createPage(sendCommand);
}

async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function startWebKit(test, program) {
  const port = await findFreePort();
  launchBrowser(test, () => [
    "xvfb-run",
    "--auto-servernum",
    "--server-args=-screen 0 1366x900x24",
    program,
    `--port=${port}`,
  ]);

  async function postCommand(path, parameters) {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, {
      method: "POST",
      body: JSON.stringify(parameters),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }

  const { sessionId } = await waitUntil(() => postCommand("session", { capabilities: {} }), "WebKit");
  return createPage((_name, path, parameters) => postCommand(`session/${sessionId}/${path}`, parameters));
}
