// End-to-end tests of the workshop in Python. The judge's messages are tested in workshop-python-judge.test.js.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertAccessible, locateCell, openPage, waitForMarkCount, waitForText } from "./harness.js";
import { editSolution, SOLUTIONS } from "./workshop/python-course.js";

/** Includes Python's first start on a busy machine. */
const CHECK_TIMEOUT_MS = 180_000;

async function checkCode(page, code, expected) {
  await page.fill("#code", code);
  await page.click("#check");
  await page.locator("#stop").waitFor({ state: "hidden" });
  assert.match(await page.textContent("#assessment"), expected);
}

async function openTask(page, title) {
  await page.click(`#tasks >> text=${title}`);
  await waitForText(page, "#task-title", title);
}

test("a learner switches to Python, passes three steps, plays and downloads, and keeps the JavaScript", async (context) => {
  const page = await openPage(context, "#view=workshop");
  page.setDefaultTimeout(CHECK_TIMEOUT_MS);
  await page.fill("#code", "// My JavaScript");
  await page.click("#code-language >> text=Python");
  await waitForText(page, "#task-goal", /final_score\(cells\).*None/);
  await checkCode(page, SOLUTIONS.finalScore, /Passed!/);

  await openTask(page, "Minimax");
  await checkCode(page, editSolution("score", "for i in range(9):", "i = 0\n    while i < 9:"), /An endless loop/);
  assert.match(await page.textContent("#editor .faulty"), /while i < 9/);
  await checkCode(page, editSolution("score", "(cells, other)", "(cells, turn)"), /should be given "X"/);
  await page.click("text=Watch my code think");
  await waitForText(page, ".call.wrong", "first wrong step");
  await page.goBack();
  await checkCode(page, SOLUTIONS.score, /Passed!/);

  await openTask(page, "Never lose");
  await checkCode(page, SOLUTIONS.computerMove, /Passed!/);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.click("#assessment [data-action=download]"),
  ]);
  assert.equal(download.suggestedFilename(), "tic_tac_toe.py");
  assert.ok(readFileSync(await download.path(), "utf8").includes(SOLUTIONS.score));
  await page.click("#challenge");
  await locateCell(page, "a3", "#test-game-board").click();
  await waitForMarkCount(page, 2, "#test-game-board");

  await openTask(page, "Score a finished game");
  await page.click("#code-language >> text=JavaScript");
  await waitForText(page, "#task-goal", /finalScore\(cells\).*null/);
  assert.equal(await page.inputValue("#code"), "// My JavaScript");
  await page.goBack();
  await waitForText(page, "#assessment", "Passed!");
  assert.equal(await page.inputValue("#code"), SOLUTIONS.finalScore);
});

test("the editor indents Python, with a keyboard and on a phone", async (context) => {
  const options = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, locale: "tr" };
  const page = await openPage(context, "#view=workshop&task=score&language=python", options);
  await waitForText(page, "#task-title", "Minimaks");
  await page.fill("#code", "");
  await page.keyboard.type("def f(a):\nif a:\nb = 1\nelse:\nreturn 2\nb");
  const typedCode = "def f(a):\n    if a:\n        b = 1\n    else:\n        return 2\n    ";
  assert.equal(await page.inputValue("#code"), `${typedCode}b`);
  await page.tap("#code-indent");
  assert.equal(await page.inputValue("#code"), `${typedCode}    b`);
  await page.tap("#code-outdent");
  for (const key of ["Shift+Tab", "Home", "Tab"]) await page.keyboard.press(key);
  assert.equal(await page.inputValue("#code"), `${typedCode}b`);
  await assertAccessible(page);
});
