// Tests of the static site's gzipped download size.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { parse } from "../../third_party/browser/acorn.js";
import { browser, host, isStatic, locateCell, waitForMarkCount } from "./harness.js";
import { readCacheGroups } from "./host.js";

const SITE_DIRECTORY = process.env.NOUGHTS_SITE;
const testOptions = { skip: !isStatic && "NOUGHTS_SITE is not set" };
const sumGzippedBytes = (names) =>
  names.reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE_DIRECTORY, name))).length, 0);

test("a first game takes under 500 KB", testOptions, async (t) => {
  // The service worker is blocked, because it would prefetch the remaining files.
  const context = await browser.newContext({ serviceWorkers: "block" });
  t.after(() => context.close());
  const fetchedFiles = new Set();
  context.on("response", (response) => {
    if (response.ok() && response.url().startsWith(host.url))
      fetchedFiles.add(response.url().slice(host.url.length) || "index.html");
  });
  const page = await context.newPage();
  await page.goto(host.url);
  await locateCell(page, "b2").click();
  await waitForMarkCount(page, 2);
  const byteCount = sumGzippedBytes([...fetchedFiles]);
  t.diagnostic(`${byteCount} bytes in ${fetchedFiles.size} files`);
  assert.ok([...fetchedFiles].some((name) => name.endsWith(".wasm")));
  assert.ok(byteCount < 500_000, `${byteCount} bytes`);
});

test("the whole site's size, beside Python and a book of 1 MB", testOptions, async (t) => {
  assert.ok(statSync(join(SITE_DIRECTORY, "gomoku.book")).size <= 1_000_000);
  const { book, pyodide, python } = readCacheGroups();
  const optionalFiles = [book, pyodide, python].flatMap(({ files }) => files);
  const files = readdirSync(SITE_DIRECTORY, { recursive: true }).filter(
    (name) => statSync(join(SITE_DIRECTORY, name)).isFile() && !optionalFiles.includes(name),
  );
  const byteCount = sumGzippedBytes(files);
  t.diagnostic(
    `${sumGzippedBytes(pyodide.files)} bytes of Pyodide, and ${sumGzippedBytes(python.files)} more for Python`,
  );
  t.diagnostic(`${byteCount} bytes`);
  assert.ok(byteCount < 1_020_000, `${byteCount} bytes`);
  await t.test("the budget", { todo: "the fix search puts the site over it" }, () => {
    assert.ok(byteCount < 900_000, `${byteCount} bytes`);
  });
});

test("the site's scripts have the tokens of their sources, on the same lines", testOptions, () => {
  const listTokens = (text) => {
    const tokens = [];
    const onToken = ({ start, end, loc }) => end > start && tokens.push(`${loc.start.line} ${text.slice(start, end)}`);
    parse(text, { ecmaVersion: "latest", sourceType: "module", locations: true, onToken });
    return tokens;
  };
  // In the site, adapters/ and third_party/ are one level closer to js/ than in the repository.
  const rebaseImports = (text) => text.replaceAll(/\.\.\/(?=adapters\/|third_party\/)/g, "");
  for (const [sourceDirectory, siteDirectory, transform] of [
    ["web/js", "js", rebaseImports],
    ["adapters/javascript/calls", "adapters/javascript/calls", (text) => text],
  ]) {
    const scripts = readdirSync(sourceDirectory, { recursive: true }).filter((name) => name.endsWith(".js"));
    assert.ok(scripts.length > 0);
    for (const name of scripts) {
      const actual = readFileSync(join(SITE_DIRECTORY, siteDirectory, name), "utf8");
      const expected = transform(readFileSync(join(sourceDirectory, name), "utf8"));
      assert.deepEqual(listTokens(actual), listTokens(expected), name);
    }
  }
});
