// Checks that the URLs and stored items of earlier releases still open with the same result. With NOUGHTS_RECORD=1,
// and NOUGHTS naming a release's binary, the tests record each entry of the fixture that is `null`.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import {
  host,
  locateCell,
  openOptions,
  openPage,
  playCells,
  readMarks,
  waitForMarkCount,
  waitForPhase,
  waitForScore,
  waitForText,
} from "./harness.js";

const FIXTURE_PATH = "tests/released/page.json";
const fixture = JSON.parse(readFileSync(FIXTURE_PATH, "utf8"));
const isRecording = Boolean(process.env.NOUGHTS_RECORD);
if (isRecording) after(() => writeFileSync(FIXTURE_PATH, `${JSON.stringify(fixture, null, 2)}\n`));

const parseFragment = (url) => new URLSearchParams(url.slice(url.indexOf("#") + 1));

/** For each screen, a function that summarizes the state that it loaded from the URL. */
const STATE_READERS = {
  async play(page) {
    return `${await readMarks(page)} ${await page.inputValue("#options [name=players]")} ${await page.inputValue("#level")}`;
  },
  async tree(page) {
    await page.keyboard.press("End");
    await waitForText(page, "#step-message", /value is|estimate|played/);
    const nodeCount = (await page.textContent("#progress")).match(/([\d,]+) nodes/)[1];
    const rootValue = await page.textContent('[data-id="r"] .node-value');
    const playedCells = await page.locator(".node.played .name").allTextContents();
    return [`${rootValue} after ${nodeCount} nodes`, ...playedCells].join(", played ");
  },
  async practice(page) {
    const solutionUrl = await page.getAttribute("#exercise-watch", "href");
    if (!solutionUrl) return `no solution link, leaves ${await page.locator(".node-box.leaf").allTextContents()}`;
    const params = parseFragment(solutionUrl);
    const flags = ["minRoot", "strict", "failHard"].filter((name) => params.has(name));
    const options = ["branching", "algorithm", "order"].flatMap((name) => params.getAll(name));
    return [params.get("tree"), ...flags, ...options].join(" ");
  },
};

for (const [fragment, expected] of Object.entries(fixture.addresses)) {
  test(`${fragment} loads the recorded state`, async (t) => {
    const page = await openPage(t, fragment);
    const actual = await STATE_READERS[parseFragment(fragment).get("view") ?? "play"](page);
    if (isRecording && expected === null) fixture.addresses[fragment] = actual;
    else assert.equal(actual, expected);
  });
}

const TASKS = ["finalScore", "score", "computerMove", "alphaBeta", "any"];
const PASSING_CODE = readFileSync("tests/bots/workshop.js", "utf8").split("\n\n")[0];
const makeComment = (label) => `// My ${label}, çizgi 线\n`;

/** Opens `fragment` with a full page load, so that the page reads its storage again. */
async function loadFragment(page, fragment) {
  await page.goto("about:blank");
  await page.goto(host.url + fragment);
  await page.locator("main > section:not([hidden], [inert])").waitFor();
}

/** Replaces the page's storage with `fixture[name]`. To record that entry, it first runs `populateStorage`. */
async function restoreStorage(page, name, populateStorage) {
  if (isRecording && fixture[name] === null) {
    await populateStorage(page);
    fixture[name] = await page.evaluate(() => ({
      localStorage: { ...localStorage },
      sessionStorage: { ...sessionStorage },
    }));
  }
  // A document without scripts, so that nothing overwrites the restored items.
  await page.goto(`${host.url}sandbox.html`);
  await page.evaluate((storage) => {
    for (const [area, items] of Object.entries(storage)) {
      window[area].clear();
      for (const [key, text] of Object.entries(items)) window[area].setItem(key, text);
    }
  }, fixture[name]);
}

const waitForCode = (page, code) =>
  page.waitForFunction((code) => document.getElementById("code")?.value.includes(code), code.trim());

async function populatePreferencesAndCode(page) {
  await loadFragment(page, "#v=1&players=people");
  await playCells(page, "a1", "a2", "b1", "b2", "c1");
  await waitForScore(page, [1, 0, 0]);
  for (const task of TASKS.toReversed()) {
    await loadFragment(page, `#v=1&view=workshop&task=${task}`);
    await page.fill("#code", makeComment(task) + (task === "finalScore" ? PASSING_CODE : ""));
  }
  await page.click("#check");
  await waitForText(page, "#assessment", "Passed!");
  await page.click("#theme");
  await page.selectOption("#language", "tr");
}

test("restores the stored theme, language, score and workshop code", async (t) => {
  const page = await openPage(t);
  await restoreStorage(page, "storage", populatePreferencesAndCode);

  await loadFragment(page, "#v=1&players=people");
  await page.locator('html[data-theme="dark"][lang="tr"] .cell').first().waitFor();
  assert.deepEqual(await page.locator("#score b").allTextContents(), ["1", "0", "0"]);
  // The first task has passed, so the workshop opens at the second.
  await loadFragment(page, "#v=1&view=workshop");
  await waitForCode(page, makeComment("score"));
  for (const task of TASKS) {
    await loadFragment(page, `#v=1&view=workshop&task=${task}`);
    await waitForCode(page, makeComment(task));
  }
});

const SETUP_DRAFT = { text: "[[1,2,0,0],[0,1,0,0],[0,0,2,0],[0,0,0,0]]", marks: "1,2", k: "3", turn: "o" };
const TREE_DRAFT = { text: "7 8 9", kind: "tree", branching: "3" };
const ANSWERS = { value: "11", alpha: "-inf", beta: "12" };
const OWN_TREE = "[[1,2],[3";

async function fillForm(page, formSelector, values) {
  for (const [name, value] of Object.entries(values)) {
    const selector = `${formSelector} [name=${name}]`;
    await (["kind", "turn"].includes(name) ? page.selectOption(selector, value) : page.fill(selector, value));
  }
}

async function assertFormValues(page, formSelector, expectedValues) {
  for (const [name, expected] of Object.entries(expectedValues))
    assert.equal(await page.inputValue(`${formSelector} [name=${name}]`), expected, name);
}

async function openSetup(page) {
  await openOptions(page);
  await page.click("#setup-open");
}

async function populateSession(page) {
  // O wins with its next move, which is then undone.
  await loadFragment(page, "#v=1&players=computers&moves=a3,b2,b3,c3,a2");
  await waitForScore(page, [0, 0, 1]);
  await page.click("#undo");
  await page.click("#values");
  await openSetup(page);
  await fillForm(page, "#setup", SETUP_DRAFT);

  await loadFragment(page, "#v=1&view=tree&start=x.o/.x./..o");
  await page.locator("#step-slider").fill("5");
  await waitForText(page, "#progress", "Step 5 of");
  await page.click("#expand-all");
  await waitForText(page, "#expand-all", /^Fold/);
  await page.locator('[data-id="r.1"]').dispatchEvent("click");
  await fillForm(page, "#problem", TREE_DRAFT);

  await loadFragment(page, "#v=1&view=practice&seed=class&depth=2");
  for (const [field, value] of Object.entries(ANSWERS)) await page.fill(`[data-answer="r.0 ${field}"]`, value);
  await page.click('[data-answer="r.1.1 pruned"]');
  await page.fill("#exercise-custom [name=text]", OWN_TREE);

  await loadFragment(page, "#v=1&view=workshop&task=finalScore");
  await page.fill("#code", PASSING_CODE);
  await page.click("#check");
  await waitForText(page, "#assessment", "Passed!");
  await loadFragment(page, "#v=1&view=workshop&task=score");
  await page.fill("#code", `${makeComment("first tab")}function score(cells, turn) { return 0; }`);
  await page.click("#check");
  await waitForText(page, "#assessment", "Not yet.");
  // After an edit in another tab, only the first tab's draft says which version that tab shows.
  const otherTab = await page.context().newPage();
  await loadFragment(otherTab, "#v=1&view=workshop&task=score");
  await otherTab.fill("#code", makeComment("second tab"));
  await page.locator("#other-version").waitFor();
}

test("restores the session state of every screen", async (t) => {
  const page = await openPage(t);
  await restoreStorage(page, "session", populateSession);

  // Without `task`, the workshop opens the first task that has not passed.
  await loadFragment(page, "#v=1&view=workshop&calls=1");
  await page.locator("#calls .call.wrong").waitFor();
  await loadFragment(page, "#v=1&view=workshop");
  await waitForCode(page, makeComment("first tab"));
  await waitForText(page, "#assessment", "Not yet.");

  // The navigation links lead to the stored URLs.
  await page.click("nav [data-view=practice]");
  for (const [field, expected] of Object.entries(ANSWERS))
    assert.equal(await page.inputValue(`[data-answer="r.0 ${field}"]`), expected);
  assert.equal(await page.getAttribute('[data-answer="r.1.1 pruned"]', "aria-pressed"), "true");
  await assertFormValues(page, "#exercise-custom", { text: OWN_TREE });

  await page.click("nav [data-view=tree]");
  await waitForText(page, "#progress", "Step 5 of");
  await assertFormValues(page, "#problem", TREE_DRAFT);
  await waitForText(page, "#expand-all", /^Fold/);
  assert.equal(await page.getAttribute('[data-id="r.1"]', "aria-expanded"), "false");

  await page.click("nav [data-view=play]");
  await waitForPhase(page, "paused");
  await waitForMarkCount(page, 5);
  assert.equal(await page.getAttribute("#values", "aria-pressed"), "true");
  await page.click("#redo");
  await waitForPhase(page, "over");
  assert.equal(await locateCell(page, "a1").getAttribute("aria-label"), "a1, O");
  // The game was counted before it was stored, and is not counted again.
  await waitForScore(page, [0, 0, 1]);
  await openSetup(page);
  await page.locator("#setup-summary:not(:empty)").waitFor();
  await assertFormValues(page, "#setup", SETUP_DRAFT);
});
