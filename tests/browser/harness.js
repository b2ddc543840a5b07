// Starts the server and Chromium for a test file. `CHROMIUM` overrides the path of the browser.

import assert from "node:assert/strict";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { findExecutable, readCacheGroups, startHost } from "./host.js";

export { isStatic, startHost } from "./host.js";

// The headless shell is Chromium without a GUI. It runs the tests in half the time.
const executablePath =
  process.env.CHROMIUM ?? findExecutable("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome");
assert.ok(executablePath, "install Chromium, or set CHROMIUM to its path");

export const host = await startHost();
export const browser = await chromium.launch({
  executablePath,
  args: ["--disable-background-networking", "--disable-quic"],
});
after(async () => {
  await browser.close();
  await host.stop();
});

/** Opens `fragment` in a new browser context. `test` fails if the page throws or loads anything from another host. */
export async function openPage(test, fragment = "", { url = host.url, ...options } = {}) {
  const context = await browser.newContext({ locale: "en-GB", reducedMotion: "reduce", ...options });
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const isExternalRequest = (request) =>
    /^(http|ws)/.test(request.url()) && !request.url().startsWith(new URL("/", url).href);
  context.on("response", (response) => isExternalRequest(response) && errors.push(response.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url + fragment);
  await page.locator(".cell:visible, .node, .node-box, #tasks a").first().waitFor();
  return page;
}

/** Waits until the static site's service worker has cached every file of `groups`. */
export async function waitUntilCached(page, ...groups) {
  const files = groups.flatMap((group) => readCacheGroups()[group].files);
  await page.evaluate(async (files) => {
    const deadline = Date.now() + 30_000;
    for (const file of files) {
      while (!(await caches.match(file))) {
        if (Date.now() > deadline) throw new Error(`${file} is not cached`);
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
    }
  }, files);
}

export const waitForText = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
export const locateCell = (page, name, boardSelector = "#board") =>
  page.locator(`${boardSelector} [data-cell="${name}"]`);
export const readMarks = (page, boardSelector = "#board") =>
  page
    .locator(`${boardSelector} .cell`)
    .evaluateAll((cells) => cells.map((cell) => cell.querySelector("svg")?.getAttribute("class") ?? ".").join(""));
export const waitForPhase = (page, name) => page.locator(`#play[data-phase="${name}"]`).waitFor();
export const waitForScore = (page, expectedCounts) =>
  page.waitForFunction(
    (expectedCounts) =>
      [...document.querySelectorAll("#score b")].map((scoreElement) => scoreElement.textContent).join() ===
      expectedCounts.join(),
    expectedCounts,
  );

export async function openOptions(page) {
  if (await page.locator("#options").isHidden()) await page.click("#options-toggle");
}

export async function selectGameOption(page, name, value) {
  await openOptions(page);
  await page.selectOption(`#options [name=${name}]`, value);
}

/** Clicks each cell as soon as it is enabled. */
export async function playCells(page, ...cellNames) {
  for (const name of cellNames) await locateCell(page, name).click();
}

export const waitForMarkCount = (page, expectedCount, boardSelector = "#board") =>
  page.waitForFunction(
    ([boardSelector, expectedCount]) =>
      document.querySelectorAll(`${boardSelector} .cell svg`).length === expectedCount,
    [boardSelector, expectedCount],
  );

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ iframes: false, preload: false }));
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`)),
    [],
  );
  assert.ok(
    await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
    "the page overflows horizontally",
  );
}
