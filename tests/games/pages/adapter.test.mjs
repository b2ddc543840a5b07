// Tests the game adapter alone: its snapshots against replays from the start, and its DOM against a browser's
// behaviour.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import test from "node:test";
import { fileURLToPath } from "node:url";

const resolvePath = (name) => fileURLToPath(new URL(name, import.meta.url));
const CELLS = [1, 2, 3, 8];
const generateRequests = (request, depth) => [request, ...(depth ? CELLS.flatMap((cell) => generateRequests(`${request}\t0 cell ${cell}`, depth - 1)) : [])];
const REQUESTS = generateRequests("0 ", 3);

function runAdapter(text, requests, allowsOptimizations) {
  const setup = { files: [{ name: "page.html", text, repaired_text: null }], traced_functions: [], allows_memoization: allowsOptimizations };
  const input = `${[JSON.stringify(setup), ...requests].join("\n")}\n`;
  return spawnSync(process.execPath, [resolvePath("../../../adapters/javascript/game/main.js")], { input, cwd: resolvePath("."), encoding: "utf8" });
}

function playRequests(extraCode, allowsOptimizations) {
  const child = runAdapter(readFileSync(resolvePath("stateful.html"), "utf8").replace("/* more */", extraCode), REQUESTS, allowsOptimizations);
  const screens = [...child.stdout.matchAll(/^noughts:(.*)/gm)].map(([, screen]) => JSON.parse(screen));
  assert.deepEqual(screens.map((screen) => screen.failure ?? screen.state), REQUESTS.map(() => "clicking"), child.stderr);
  return { boards: screens.map((screen) => screen.frames.at(-1).cells), loadCount: child.stderr.match(/loaded/g).length };
}

test("a snapshot restores every kind of state", () => {
  const [optimized, replayed] = [playRequests("", true), playRequests("", false)];
  assert.deepEqual(optimized.boards, replayed.boards);
  assert.equal(replayed.loadCount, CELLS.length ** 3);
  assert.ok(optimized.loadCount < 10, `${optimized.loadCount} loads`);
});

test("an audit detects state that snapshots do not capture", () => {
  const { boards, loadCount } = playRequests("(Math.hidden = 0, () => ++Math.hidden),", true);
  const depths = REQUESTS.map((request) => String(request.split("\t").length - 1));
  const isCounted = (request) => request.includes("cell") && !request.includes("cell 1");
  const counts = boards.map((cells) => cells[0][0].split("|").at(-1));
  for (const [index, request] of REQUESTS.entries()) if (isCounted(request)) assert.equal(counts[index], depths[index]);
  assert.ok(loadCount > 50, `${loadCount} loads`);
});

test("the DOM emulation returns the expected result for each idiom", () => {
  const scripts = ['<script src="jquery.js">', '<script src="idioms.js">', "<script>process._rawDebug(JSON.stringify(outcomes))"];
  const child = runAdapter(scripts.map((script) => `${script}</script>`).join(""), ["0 "], false);
  assert.doesNotMatch(child.stdout, /failure/);
  const outcomes = JSON.parse(child.stderr);
  assert.ok(outcomes.length > 0);
  for (const { idiom, actual, expected } of outcomes) assert.deepEqual(actual, expected, idiom);
});

for (const [name, isMemoized] of Object.entries({ globals: true, objects: true, sloppy: true, effects: undefined, elements: false })) {
  test(`memoization preserves the result of the search “${name}”`, () => {
    const code = `process._rawDebug(JSON.stringify([SEARCHES.${name}(), Math.work]))`;
    const page = `${["../brain.js", "rules.js", "searches.js"].map((file) => `<script src="${file}"></script>`).join("")}<script>${code}</script>`;
    const [[actual, workCount], [expected, unmemoizedWorkCount]] = [true, false].map((allowsOptimizations) => JSON.parse(runAdapter(page, ["0 "], allowsOptimizations).stderr));
    assert.deepEqual(actual, expected);
    if (isMemoized !== undefined) assert.equal(workCount < unmemoizedWorkCount / 2, isMemoized, `${workCount} of ${unmemoizedWorkCount}`);
  });
}
