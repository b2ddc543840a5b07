// Tests of the behaviour that is specific to large boards.

import assert from "node:assert/strict";
import { test } from "node:test";
import { locateCell, openPage, selectGameOption, waitForMarkCount, waitForPhase, waitForText } from "./harness.js";

const GOMOKU_FRAGMENT = "#game=15,15,5";

test("labels an unsolved move as an estimate, and previews its variation", async (t) => {
  const page = await openPage(t, `${GOMOKU_FRAGMENT}&moves=g7,h9`);
  await waitForText(page, "#explanation", /O played h9;.* by estimate/);
  assert.equal(await page.locator("a#why").count(), 0);
  const line = (await page.textContent("#explanation .play")).trim().split(" ");
  await page.click("#explanation .line");
  for (const [index, name] of line.entries())
    assert.equal(await locateCell(page, name).textContent(), String(index + 1));
});

test("shows a pending hint and three estimated moves, and aborts the search on a new game", async (t) => {
  const page = await openPage(t, `${GOMOKU_FRAGMENT}&moves=g7,h9`);
  await page.click("#hint");
  await waitForText(page, "#hint-text", "Looking for a hint");
  await waitForText(page, "#hint-text", "This is an estimate");
  await page.click("#values");
  await waitForText(page, "#analysis", "by estimate");
  assert.deepEqual((await page.locator("#board .value").allTextContents()).sort(), ["A", "B", "C"]);
  await selectGameOption(page, "preset", "3,3,3");
  await waitForText(page, "#analysis", "Proved: a draw");
});

test("as the first player, the computer reports each move as proved, even after a distant reply", async (t) => {
  const page = await openPage(t, `${GOMOKU_FRAGMENT}&players=o`);
  await waitForText(page, "#explanation", /X played h8; it is proved to force a win/);
  for (const [index, reply] of ["a1", "o14"].entries()) {
    await locateCell(page, reply).click();
    await waitForMarkCount(page, 2 * index + 3);
    await waitForText(page, "#explanation", /X played (?!h8).*proved to force a win/);
  }
});

test("the values and the review agree with the book", async (t) => {
  const page = await openPage(t, `${GOMOKU_FRAGMENT}&players=o&moves=h8`);
  await page.click("#values");
  await waitForText(page, "#analysis", "Proved: X wins");
  const lostGamePage = await openPage(t, `${GOMOKU_FRAGMENT}&players=o&moves=h8,h7,g7,i9,f8,o15,g8,a1,e8,a15,d8`);
  await waitForText(lostGamePage, "#review", "never had a chance");
});

test("numbers and lists moves, and keeps later moves when an earlier one is selected", async (t) => {
  const page = await openPage(t, `${GOMOKU_FRAGMENT}&moves=h8,h9,i9,g7`);
  assert.equal(await locateCell(page, "i9").textContent(), "3");
  await page.click("#move-list >> text=h8");
  await waitForPhase(page, "paused");
  assert.deepEqual(await page.locator("#move-list li").allTextContents(), ["1 h8", "2 h9", "3 i9", "4 g7"]);
  await page.click("#move-list >> text=g7");
  await waitForMarkCount(page, 4);
});

test("the review of a lost game names the likely mistake, and offers a retry", async (t) => {
  const page = await openPage(t, `${GOMOKU_FRAGMENT}&moves=h8,h9,a1,i9,a15,j9,o1,k9,o15,l9`);
  await waitForText(page, "#review", /is the likely mistake: X played a15?,.* an estimate/);
  await page.click("text=Try again from there");
  await waitForPhase(page, "human");
});

test("a tap needs confirmation on a small cell, but not on a large one", async (t) => {
  const page = await openPage(t, `${GOMOKU_FRAGMENT}&players=people`, {
    viewport: { width: 360, height: 740 },
    hasTouch: true,
  });
  await locateCell(page, "h7").tap();
  await locateCell(page, "h8").tap();
  await waitForMarkCount(page, 0);
  await page.tap("text=Play h8");
  await locateCell(page, "h9").tap();
  await locateCell(page, "h9").tap();
  await page.waitForURL(/moves=h8,h9&/);
  await selectGameOption(page, "preset", "3,3,3");
  await locateCell(page, "b2").tap();
  await waitForMarkCount(page, 1);
});
