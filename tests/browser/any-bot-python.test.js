// "Check any bot" on Python, and the loading of Pyodide. Requests to its CDN are intercepted.

import assert from "node:assert/strict";
import { basename } from "node:path";
import { test } from "node:test";
import { ANY_BOT_FRAGMENT, checkBot, chooseFiles, readFile, readReport } from "./any-bot.js";
import { browser, isStatic, openPage, startHost, waitForText, waitUntilCached } from "./harness.js";

const COURSE = readFile("tests/bots/course.py").text;

test("Python programs get the command line's verdicts", { skip: isStatic }, async (context) => {
  const page = await openPage(context, ANY_BOT_FRAGMENT);

  await context.test("prose around the code", async () => {
    assert.match(await checkBot(page, `Now write this function:\n${COURSE}`), /^Line 1 .*remove the text around/);
  });

  await context.test("a CS50 module", async () => {
    assert.match(await checkBot(page, COURSE), /^Passed!.*4520/s);
  });

  await context.test("an endless loop, with its line", async () => {
    assert.match(await checkBot(page, "def greet(): pass\nwhile True: pass"), /bot\.py:2: it kept running/);
  });

  await context.test("no storage", async () => {
    assert.match(await checkBot(page, "def greet(): pass\nimport js\njs.caches"), /SecurityError/);
  });

  await context.test("a console game in two files", async () => {
    await chooseFiles(page, readFile("tests/games/pair.py"), readFile("tests/games/brain.py"));
    assert.match(await checkBot(page), /Flawed.*pair\.py:\d+.*Start the game/is);
  });
});

test("without a copy of Pyodide, the page asks before it uses the CDN, and verifies its files", {
  skip: isStatic,
}, async (t) => {
  const host = await startHost(0, { hostsPyodide: false });
  const context = await browser.newContext({ locale: "en-GB" });
  t.after(() => Promise.all([context.close(), host.stop()]));
  const externalUrls = [];
  let isTampered = true;
  await context.route(
    (url) => !url.href.startsWith(host.url),
    async (route) => {
      const url = route.request().url();
      externalUrls.push(url);
      const { text } = readFile("node_modules/pyodide/pyodide.mjs");
      const file = isTampered
        ? { body: text.replace("var", "let") }
        : { path: `node_modules/pyodide/${basename(url)}` };
      await route.fulfill({ ...file, headers: { "access-control-allow-origin": "*" } });
    },
  );
  const page = await context.newPage();
  await page.goto(host.url + ANY_BOT_FRAGMENT);
  await page.fill("#code", "def greet():\n    print('hello')");
  await page.click("#check");
  await waitForText(page, "#python-status", "cdn.jsdelivr.net");
  assert.deepEqual(externalUrls, []);
  await page.click("#python-download");
  assert.match(await readReport(page), /pyodide.mjs is not the expected file/);
  isTampered = false;
  await page.click("#check");
  await page.locator("#python-status progress").waitFor();
  assert.match(await readReport(page), /Functions found: greet\(\)/);
  for (const url of externalUrls) assert.match(url, /^https:\/\/cdn\.jsdelivr\.net\/pyodide\/v[\d.]+\/full\//);
});

test("the static site fetches Python only when it is used, and then has it offline", { skip: !isStatic }, async (t) => {
  const host = await startHost();
  t.after(host.stop);
  const page = await openPage(t, ANY_BOT_FRAGMENT, { url: host.url });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  assert.deepEqual(
    host.requestedPaths.filter((path) => /pyodide|\.py$|python_bg/.test(path)),
    [],
  );
  await checkBot(page, "def greet(): pass");
  await waitUntilCached(page, "pyodide", "python");
  host.stop();
  await page.reload();
  assert.match(await checkBot(page, "def greet(): pass\ninput()"), /Functions found: greet\(\)/);
});
