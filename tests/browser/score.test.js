import assert from "node:assert/strict";
import { test } from "node:test";
import {
  openPage,
  playCells,
  selectGameOption,
  waitForMarkCount,
  waitForPhase,
  waitForScore,
  waitForText,
} from "./harness.js";

/** O is about to win at a1. */
const LOSING_FRAGMENT = "#moves=a3,b2,b3,c3,a2";
/** X can win at b3, which the Easy level has not blocked. */
const WINNING_FRAGMENT = "#level=easy&moves=b2,a3,b1,c3";

test("the score is kept by player, not by mark", async (t) => {
  const page = await openPage(t, LOSING_FRAGMENT);
  await waitForScore(page, [0, 0, 1]);
  await page.evaluate((fragment) => location.assign(fragment), LOSING_FRAGMENT);
  await waitForScore(page, [0, 0, 2]);
  await selectGameOption(page, "players", "o");
  await waitForText(page, "#score", /Computer \(X\) 2.*You \(O\) 0/);
  await waitForText(page, "#review", "You played X in this game.");
  await page.click("#undo");
  await waitForPhase(page, "human");
  assert.equal(await page.textContent("#explanation"), "Why this move?");
});

test("counts a game once, even if its final position is reached again", async (t) => {
  const page = await openPage(t, WINNING_FRAGMENT);
  await playCells(page, "b3");
  await waitForScore(page, [1, 0, 0]);
  for (const id of ["undo", "undo", "undo", "redo", "redo", "redo"]) await page.click(`#${id}`);
  await waitForPhase(page, "over");
  await page.click("#undo");
  await playCells(page, "b3");
  await waitForPhase(page, "over");
  await page.click("#new");
  await page.goBack();
  await waitForPhase(page, "over");
  await page.reload();
  await waitForPhase(page, "over");
  await waitForScore(page, [1, 0, 0]);
});

test("the human's score excludes two-human games, computer games and games with a change of sides", async (t) => {
  const page = await openPage(t, "#players=people&moves=b2,a3,b1,c3");
  await playCells(page, "b3");
  await waitForScore(page, [1, 0, 0]);
  await page.click("#undo");
  await selectGameOption(page, "players", "x");
  await playCells(page, "a1");
  await waitForText(page, "#review", "it is not scored");
  await waitForScore(page, [0, 0, 0]);
  await page.evaluate((fragment) => location.assign(fragment), `${LOSING_FRAGMENT}&players=computers`);
  await waitForScore(page, [0, 0, 1]);
  await selectGameOption(page, "players", "x");
  await waitForScore(page, [0, 0, 0]);
});

test("retrying after a win keeps the human's side", async (t) => {
  const page = await openPage(t, WINNING_FRAGMENT);
  await playCells(page, "b3");
  await page.click("text=Try again from there");
  await waitForMarkCount(page, 4);
  await waitForText(page, "#status", "Your turn");
  assert.match(await page.textContent("#score"), /^You \(X\) 1/);
});

test("migrates a score that was stored by mark", async (t) => {
  const page = await openPage(t, "#players=o&first=o");
  await page.evaluate(() => {
    sessionStorage.clear();
    sessionStorage.setItem("noughts.score", '{"version":1,"value":{"x":3,"draw":2,"o":1}}');
  });
  await page.reload();
  await waitForText(page, "#score", /Computer \(X\) 3.*Ties 2.*You \(O\) 1/);
  await selectGameOption(page, "players", "x");
  await waitForText(page, "#score", /You \(X\) 1.*Ties 2.*Computer \(O\) 3/);
});
