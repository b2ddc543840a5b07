// Runs the same page in Chromium and in the checker's DOM emulation, and compares the results.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { browser, host } from "../browser/harness.js";

const ADAPTER_PATH = resolve("adapters/javascript/game/main.js");
/** The adapter replaces this file with its own copy of jQuery 3. */
const JQUERY_NAME = "jquery.js";

/** Runs in the page, after the scripts that define `outcomes` and `domCases`. Returns JSON, keyed by case. */
function collectResults() {
  const results = Object.fromEntries(outcomes.map(({ actual }, index) => [`IDIOMS[${index}]`, actual]));
  for (const [name, runCase] of Object.entries(domCases)) {
    const container = document.body.appendChild(document.createElement("div"));
    results[name] = runCase(container);
    container.remove();
  }
  return JSON.stringify(results);
}

const caseScripts = ["tests/games/pages/idioms.js", "tests/oracles/dom-cases.js"].map((path) =>
  readFileSync(path, "utf8"),
);

async function runInChromium() {
  const page = await browser.newPage();
  // An empty page with an origin, which localStorage requires.
  await page.route(host.url, (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html><body>" }));
  await page.goto(host.url);
  await page.addScriptTag({ path: "node_modules/jquery3/dist/jquery.js" });
  for (const content of caseScripts) await page.addScriptTag({ content });
  return JSON.parse(await page.evaluate(collectResults));
}

function runInEmulation() {
  const scripts = [...caseScripts, `process._rawDebug((${collectResults})())`];
  const inlineScripts = scripts.map((script) => `<script>${script}</script>`).join("");
  const text = `<!doctype html><body><script src="${JQUERY_NAME}"></script>${inlineScripts}`;
  const setup = {
    files: [{ name: "page.html", text, repaired_text: null }],
    traced_functions: [],
    allows_memoization: false,
  };
  const input = `${JSON.stringify(setup)}\n0 \n`;
  const { stdout, stderr } = spawnSync(process.execPath, [ADAPTER_PATH], {
    input,
    cwd: import.meta.dirname,
    encoding: "utf8",
  });
  assert.doesNotMatch(stdout, /failure/);
  return JSON.parse(stderr);
}

test("the DOM emulation matches Chromium", async () => {
  const expected = await runInChromium();
  assert.notDeepEqual(expected, {});
  assert.deepEqual(runInEmulation(), expected);
});
