// Tests of the Practice screen.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openPage, waitForText } from "./harness.js";
import { assertInView, VIEWPORTS } from "./viewport.js";

/** This seed generates the tree [[12,11],[-3,-4,2]]. */
const EXERCISE_FRAGMENT = "#v=1&view=practice&seed=class&depth=2";

const getAnswerSelector = (nodeId, field) => `[data-answer="${nodeId} ${field}"]`;

async function fillAnswers(page, nodeId, answers) {
  for (const [field, value] of Object.entries(answers))
    await page.fill(getAnswerSelector(nodeId, field), String(value));
}

async function gradeAndExpect(page, expectedText) {
  await page.click("#exercise [type=submit]");
  await waitForText(page, "#grade", expectedText);
}

async function solveExercise(page) {
  await fillAnswers(page, "r.0", { value: 11, alpha: "-inf", beta: 11 });
  await fillAnswers(page, "r.1", { value: -3, alpha: 11, beta: -3 });
  for (const leaf of ["r.1.1", "r.1.2"]) await page.click(getAnswerSelector(leaf, "pruned"));
  await fillAnswers(page, "r", { value: 11, alpha: 11, beta: "inf" });
}

test("a grade names the first mistake, and is cleared when an answer changes", async (t) => {
  const page = await openPage(t, EXERCISE_FRAGMENT);
  await solveExercise(page);
  await gradeAndExpect(page, "All 11 answers are right");
  await fillAnswers(page, "r", { value: 77 });
  assert.deepEqual([await page.textContent("#grade"), await page.locator("[data-mark]").count()], ["", 0]);
  await gradeAndExpect(page, "at A, MAX returns the highest of the values that it saw (11, -3), which is 11.");
  assert.equal(await page.getAttribute("[data-mark=first]", "data-answer"), "r value");
});

test("the exercise and its answers persist across a reload and navigation", async (t) => {
  const page = await openPage(t, "#view=practice");
  assert.equal(await page.inputValue("#exercise-options [name=algorithm]"), "minimax");
  await page.selectOption("#exercise-options [name=algorithm]", "alpha-beta");
  await page.locator(".prune-button").first().waitFor();
  const leaves = await page.locator(".node-box.leaf").allTextContents();
  await fillAnswers(page, "r.0", { value: 5 });
  await page.click(getAnswerSelector("r.1", "pruned"));
  await page.click("nav >> text=Practice");
  await page.click("nav >> text=Watch it think");
  await page.reload();
  await page.click("nav >> text=Practice");
  assert.equal(await page.inputValue(getAnswerSelector("r.0", "value")), "5");
  assert.equal(await page.getAttribute(getAnswerSelector("r.1", "pruned"), "aria-pressed"), "true");
  assert.deepEqual(await page.locator(".node-box.leaf").allTextContents(), leaves);
});

test("neither Enter nor Grade reveals an answer on a nearly empty worksheet", async (t) => {
  const page = await openPage(t, EXERCISE_FRAGMENT);
  await fillAnswers(page, "r.0", { value: 11 });
  await page.keyboard.press("Enter");
  await page.locator(`${getAnswerSelector("r.0", "alpha")}:focus`).waitFor();
  await gradeAndExpect(page, "Not finished: fill in α at B next");
  const markedAnswers = await page
    .locator("[data-mark]")
    .evaluateAll((elements) => elements.map((element) => element.dataset.answer));
  assert.deepEqual(markedAnswers, ["r.0 value", "r.0 alpha"]);
});

test("a minimax exercise has no α, β or prune buttons, and a minimax solution", async (t) => {
  const page = await openPage(t, EXERCISE_FRAGMENT);
  await solveExercise(page);
  await page.selectOption("#exercise-options [name=algorithm]", "minimax");
  await page.locator(".prune-button").first().waitFor({ state: "detached" });
  assert.doesNotMatch(await page.innerText("#practice"), /[αβ]/);
  for (const [nodeId, value] of Object.entries({ "r.0": 11, "r.1": -3, r: 11 }))
    await fillAnswers(page, nodeId, { value });
  await gradeAndExpect(page, "(-3, -4, 2), which is -4");
  await fillAnswers(page, "r.1", { value: -4 });
  await gradeAndExpect(page, "All 3 answers are right");
  await page.click("#exercise-watch");
  await waitForText(page, "#progress", "1 of 8 nodes");
});

test("shares a custom tree by a link that hides the solution", async (t) => {
  const teacherPage = await openPage(t, "#view=practice");
  await teacherPage.fill("#exercise-custom [name=text]", "{'top': ['L', 'R'], 'L': [3, 5]}");
  await teacherPage.click("#exercise-custom [type=submit]");
  await waitForText(teacherPage, "#exercise-custom-error", '"R" has neither children nor a value');
  await teacherPage.fill("#exercise-custom [name=text]", "{'top': ['L', 'R'], 'L': [3, 5], 'R': [2, 9]}");
  await teacherPage.click("#exercise-custom [type=submit]");
  await waitForText(teacherPage, ".node-box .name", "top");
  await teacherPage.click("#exercise-closed-link");
  await teacherPage.locator("#exercise-shared").waitFor();
  const studentPage = await openPage(t, new URL(await teacherPage.inputValue("#exercise-shared input")).hash);
  assert.deepEqual(
    [...new URLSearchParams(new URL(studentPage.url()).hash.slice(1)).keys()],
    ["v", "view", "exercise"],
  );
  await studentPage.click("nav >> text=Practice");
  for (const id of ["watch", "answer", "link", "options"]) assert.ok(await studentPage.isHidden(`#exercise-${id}`), id);
  await fillAnswers(studentPage, "r.0", { value: 5 });
  await gradeAndExpect(studentPage, /^Not right yet. Look again at L.$/);
  await studentPage.goto(studentPage.url().slice(0, -4));
  await waitForText(studentPage, "#notice", "exercise=");
});

test("a link without the answer marks only the first mistake when every edge is pruned", async (t) => {
  const page = await openPage(t, `${EXERCISE_FRAGMENT}&closed=1`);
  for (const button of await page.locator(".prune-button").all()) await button.click();
  await gradeAndExpect(page, /^Not right yet. Look again at B.$/);
  const markedAnswers = await page
    .locator("[data-mark]")
    .evaluateAll((elements) => elements.map((element) => element.dataset.answer));
  assert.deepEqual(markedAnswers, ["r.0 pruned"]);
});

test("worksheets show their rules and seed in the user's language, and print on one page", async (t) => {
  const page = await openPage(t, "#v=1&view=practice&seed=ada&depth=4&strict=1", { locale: "tr" });
  const countPdfPages = async (tab) => String(await tab.pdf({ format: "A4" })).match(/\/Type\s*\/Page\b/g).length;
  for (const [id, isBlank] of [
    ["#exercise-blank", true],
    ["#exercise-answer", false],
  ]) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.click(id)]);
    const worksheetSvg = readFileSync(await download.path(), "utf8");
    assert.equal(worksheetSvg.includes("α = ___"), isBlank);
    assert.match(worksheetSvg, /Tohum: ada.*α &gt; β olunca buda/s);
    const tab = await page.context().newPage();
    await tab.goto(`data:image/svg+xml;charset=utf-8,${encodeURIComponent(worksheetSvg)}`);
    assert.equal(await countPdfPages(tab), 1);
  }
  assert.equal(await countPdfPages(page), 1);
  await page.emulateMedia({ media: "print" });
  assert.match(await page.innerText("#practice"), /Tohum: ada/);
  assert.ok(await page.locator(".scroller").evaluate((scroller) => scroller.scrollWidth <= scroller.clientWidth + 1));
});

for (const viewport of VIEWPORTS) {
  test(`at ${viewport.width} px the grade and its first mistake are both in the viewport`, async (t) => {
    const page = await openPage(t, "#v=1&view=practice&seed=ada&depth=4", { viewport });
    await fillAnswers(page, "r.0.0.0", { value: 99 });
    await fillAnswers(page, "r", { value: 1 });
    await gradeAndExpect(page, "first mistake");
    await assertInView(page, "#grade", "[data-mark=first]");
    await page.locator("#exercise-scroller").evaluate((scroller) => scroller.scrollTo(scroller.scrollWidth, 0));
    const labelEdges = await page
      .locator(".level-label small")
      .evaluateAll((labels) => labels.map((label) => label.getBoundingClientRect().left));
    assert.ok(labelEdges.length === 4 && labelEdges.every((left) => left >= 0), String(labelEdges));
  });
}

test("each exercise kind keeps its own answers, and Clear can be undone", async (t) => {
  const page = await openPage(t, EXERCISE_FRAGMENT);
  const waitForRootValue = (expected) =>
    page.waitForFunction(
      ([selector, expected]) => document.querySelector(selector).value === expected,
      [getAnswerSelector("r", "value"), expected],
    );
  await solveExercise(page);
  await page.click(getAnswerSelector("r.1.2", "pruned"));
  await gradeAndExpect(page, "10 of 11 right");
  await page.selectOption("#exercise-options [name=algorithm]", "minimax");
  await waitForRootValue("");
  await page.selectOption("#exercise-options [name=algorithm]", "alpha-beta");
  await waitForRootValue("11");
  await page.click("#exercise-clear");
  await gradeAndExpect(page, "Nothing is filled in yet");
  await page.click("text=Undo clear");
  await waitForRootValue("11");
});

test("a flat list asks for its branching factor", async (t) => {
  const page = await openPage(t, EXERCISE_FRAGMENT);
  await page.fill("#exercise-custom [name=text]", "[3, 5, 6, 9, 1, 2, 0, -1]");
  await page.click("#exercise-custom [type=submit]");
  await waitForText(page, "#exercise-custom-error", "flat list of 8 leaves");
  await page.keyboard.type("2\n");
  await page.locator('.node-box[data-node="r.1.1.1"]').waitFor();
});

test("grades a chance node, and explains its arithmetic", async (t) => {
  const page = await openPage(t, "#v=1&view=practice&tree=[[(0.25,4),(0.75,16)],chance:[1,2,7]]");
  assert.deepEqual(await page.locator(".probability").allTextContents(), ["0.25", "0.75", "1/3", "1/3", "1/3"]);
  await fillAnswers(page, "r.0", { value: 10 });
  await gradeAndExpect(page, "0.25 × 4 + 0.75 × 16 = 13");
  await fillAnswers(page, "r.0", { value: 13 });
  await fillAnswers(page, "r.1", { value: 3.33 });
  await fillAnswers(page, "r", { value: 13, alpha: 13, beta: "inf" });
  await gradeAndExpect(page, "All 5 answers are right");
  await page.selectOption("#exercise-options [name=algorithm]", "expectiminimax");
  await page.click("#exercise-new");
  await waitForText(page, ".level-label", "MIN");
  assert.deepEqual(await page.locator(".level-label").allTextContents(), ["MAX", "CHANCE", "MIN"]);
});
