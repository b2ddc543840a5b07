// Compares the page's description of Pyodide with the pinned package. `NOUGHTS_RENEW=1` rewrites it.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

const RELEASE_PATH = "web/js/python/release.json";
const FILE_NAMES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"];

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

function describeFile(name) {
  const bytes = readFileSync(`node_modules/pyodide/${name}`);
  return [name, { byte_count: bytes.length, sha256: createHash("sha256").update(bytes).digest("hex") }];
}

test("release.json describes the Pyodide that package.json pins", () => {
  const expected = {
    version: readJson("package.json").devDependencies.pyodide,
    abi_version: readJson("node_modules/pyodide/pyodide-lock.json").info.abi_version,
    files: Object.fromEntries(FILE_NAMES.map(describeFile)),
  };
  assert.equal(readJson("node_modules/pyodide/package.json").version, expected.version, "run `npm ci`");
  if (process.env.NOUGHTS_RENEW) writeFileSync(RELEASE_PATH, `${JSON.stringify(expected, null, 2)}\n`);
  assert.deepEqual(readJson(RELEASE_PATH), expected);
});
