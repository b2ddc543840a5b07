// Both adapters against Node.js itself: each program must compute the same `result` under all three.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import test from "node:test";

const ADAPTER_DIRECTORY = path.resolve(import.meta.dirname, "../../../adapters/javascript");
const LOCAL_MODULES = {
  "data.json": '{ "size": 9 }',
  "flags.mjs": "export const isMain = import.meta.main, size = 9;",
  "legacy.cjs": "exports.isMain = require.main === module || !module.parent;",
  "table.mjs": "export const size = await new Promise((resolve) => setTimeout(resolve, 1, 9));",
  "index.mjs": 'export * as table from "./table.mjs";',
  "typed.mts": "export const size: number = 9;",
  "typed.cts": "const size: number = 9; module.exports = { size };",
};
/** The entry's name, its code, and whether the result depends on being the main module. */
const PROGRAMS = [
  ["main.mjs", 'import { isMain, size } from "./flags.mjs";\nconst result = [import.meta.main, isMain, size];', true],
  ["main.cjs", 'const result = [require.main === module, require("./legacy.cjs").isMain];', true],
  ["main.js", "const result = [require.main === module, __filename === process.argv[1]];", true],
  ["main.mjs", "const result = import.meta.filename === process.argv[1];", true],
  ["main.mjs", 'const { dirname, filename, url, resolve } = import.meta;\nconst result = [dirname, filename, url, resolve("./a.js"), resolve("fs")];'],
  ["main.cjs", "const result = [__dirname, __filename];"],
  ["main.mjs", 'import data from "./data.json" with { type: "json" };\nconst result = data.size;'],
  ["main.mjs", 'import { createRequire } from "node:module";\nconst require = createRequire(import.meta.url);\nconst result = require("./data.json").size;'],
  ["main.mjs", 'import { table } from "./index.mjs";\nconst result = table.size;'],
  ["main.js", 'const { size } = await import("./table.mjs");\nconst result = size;'],
  ["main.mts", 'import { size } from "./typed.mts";\nimport typed from "./typed.cts";\nconst result = [size, typed.size] satisfies number[];'],
  ["main.cts", 'const result: number = require("./typed.cts").size;'],
  ["main.js", "const log = [];\nusing outer = null;\nfunction run() { using inner = { [Symbol.dispose]: () => log.push(2) }; log.push(1); }\nrun();\nconst result = log;"],
  ["main.mts", "const log: number[] = [];\nawait using outer = null;\n{ await using inner: AsyncDisposable = { async [Symbol.asyncDispose]() { log.push(1); } }; }\nconst result = log;"],
  ["main.js", 'const result = [/(?i:x)[\\p{L}--o]/v.test("Xa"), RegExp.escape("."), Iterator.from([1]).toArray(), Temporal.Duration.from("PT1S").seconds];'],
  ["main.mjs", 'import { styleText } from "node:util";\nconst result = styleText("red", "X");'],
  ["main.mjs", 'import { createInterface } from "node:readline";\nlet isClosed = false;\n{ using reader = createInterface({ input: process.stdin }); reader.on("close", () => { isClosed = true; }); }\nconst result = isClosed;', true],
];

function runNode(args, directory, requests) {
  const input = requests.map((request) => `${typeof request === "string" ? request : JSON.stringify(request)}\n`).join("");
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: directory, input, encoding: "utf8" });
  assert.notEqual(stdout, "", stderr);
  return JSON.parse(stdout.trim().split("\n").at(-1).replace(/^noughts:/, ""));
}

function createDirectory(context) {
  const directory = realpathSync(mkdtempSync(path.join(tmpdir(), "noughts-modules-")));
  context.after(() => rmSync(directory, { recursive: true }));
  for (const [name, text] of Object.entries(LOCAL_MODULES)) writeFileSync(path.join(directory, name), text);
  return directory;
}

function runInGameAdapter(directory, name, text) {
  const setup = { files: [{ name, text, repaired_text: null }], traced_functions: [] };
  const screen = runNode([path.join(ADAPTER_DIRECTORY, "game/main.js")], directory, [setup, "0 "]);
  assert.equal(screen.failure, undefined);
  return JSON.parse(screen.text);
}

function runInFunctionAdapter(directory, name, code, expression) {
  const text = `${code}\nfunction getResult() { return ${expression}; }`;
  const setup = { files: [{ name, text }], statement_timeout_seconds: 20, probe_timeout_seconds: 20, call_timeouts_seconds: [20] };
  const call = { function: "getResult", args: [], board: null, size: 0 };
  const reply = runNode([path.join(ADAPTER_DIRECTORY, "node/host.js")], directory, [setup, call]);
  assert.equal(reply.failure, undefined);
  return reply.value;
}

for (const [name, code, isGameOnly] of PROGRAMS) {
  test(`${name}: ${code.replaceAll("\n", " ")}`, (context) => {
    const directory = createDirectory(context);
    const text = `${code}\nconsole.log(JSON.stringify(result));`;
    writeFileSync(path.join(directory, name), text);
    const expected = runNode([name], directory, []);
    assert.deepEqual(runInGameAdapter(directory, name, text), expected);
    if (isGameOnly) return;
    // The protocol truncates long strings, so the comparison is made inside the program.
    const comparison = `JSON.stringify(result) === ${JSON.stringify(JSON.stringify(expected))} || result`;
    assert.equal(runInFunctionAdapter(directory, name, code, comparison), true);
  });
}

test("a program's clocks do not advance while it is blocked", (context) => {
  const code = `const [startDate, startUptime] = [Date.now(), performance.now()];
    process.getBuiltinModule("node:child_process").execFileSync(process.execPath, ["-e", "setTimeout(() => {}, 1000)"]);
    const result = Math.max(Date.now() - startDate, performance.now() - startUptime);`;
  const directory = createDirectory(context);
  assert.ok(runInGameAdapter(directory, "main.js", `${code} console.log(result);`) < 1000);
  assert.ok(runInFunctionAdapter(directory, "main.js", code, "result") < 1000);
});
