import assert from "node:assert/strict";
import { test } from "node:test";
import {
  locateCell,
  openOptions,
  openPage,
  playCells,
  readMarks,
  selectGameOption,
  waitForMarkCount,
  waitForPhase,
  waitForText,
} from "./harness.js";

test("a lost game shows the result, the score and a review, and can be retried", async (t) => {
  const page = await openPage(t);
  for (let markCount = 0; (await page.textContent("#status")) === "Your turn"; markCount += 2) {
    await page.locator('#board .cell[aria-disabled="false"]').first().click();
    await waitForMarkCount(page, markCount + 2);
    await page.locator("#play:not([data-phase=pending])").waitFor();
  }
  await waitForText(page, "#status", "O wins!");
  assert.equal(await page.locator(".winning-line").count(), 1);
  assert.match(await page.textContent("#score"), /You \(X\) 0.*Ties 0.*Computer \(O\) 1/);
  await waitForText(page, "#review", "Move 5 gave it away: X played a2, and a1 would have held the draw.");
  const finalMarks = await readMarks(page);
  await page.locator('#board [data-content=""]').first().click({ force: true });
  assert.equal(await readMarks(page), finalMarks);
  await page.reload();
  await waitForText(page, "#score", /Computer \(O\) 1/);
  await page.click("text=Try again from there");
  await waitForMarkCount(page, 4);
  await waitForText(page, "#status", "Your turn");
});

test("following the hints by keyboard alone ends in a tie", async (t) => {
  const page = await openPage(t);
  for (let markCount = 0; markCount < 9; markCount += 2) {
    await waitForPhase(page, "human");
    await page.keyboard.press("h");
    const hintedCell = await page.getAttribute(".highlighted", "data-cell");
    await page.keyboard.press(String("a3 b3 c3 a2 b2 c2 a1 b1 c1".split(" ").indexOf(hintedCell) + 1));
    await waitForMarkCount(page, Math.min(markCount + 2, 9));
  }
  await waitForText(page, "#status", "Tie!");
  await waitForText(page, "#announcer", /X played \w\d.* Tie!/);
  await waitForText(page, "#review", "Neither side made a mistake.");
});

test("arrow keys and Enter play a cell", async (t) => {
  const page = await openPage(t, "#players=people");
  await locateCell(page, "b2").focus();
  for (const key of ["ArrowUp", "ArrowUp", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await waitForMarkCount(page, 1);
  assert.equal(await locateCell(page, "a3").getAttribute("aria-label"), "a3, X");
});

test("ignores clicks on an occupied cell and during the computer's turn", async (t) => {
  const page = await openPage(t);
  // The clicks are dispatched inside the page, so that all of them happen before the computer's reply.
  await page.evaluate(async () => {
    const clickCell = (name) => document.querySelector(`#board [data-cell=${name}]`).click();
    const screen = document.getElementById("play");
    for (const name of ["b2", "b2", "a2", "c2"]) clickCell(name);
    await new Promise((resolve) => {
      new MutationObserver(() => screen.dataset.phase === "computer" && resolve()).observe(screen, {
        attributes: true,
      });
    });
    clickCell("b1");
  });
  await waitForMarkCount(page, 2);
  await locateCell(page, "b2").click({ force: true });
  assert.match(page.url(), /moves=b2,[ac][13]$/);
});

test("undo, redo, Back and reload keep the game", async (t) => {
  const page = await openPage(t);
  await locateCell(page, "a1").click();
  await waitForMarkCount(page, 2);
  await page.goBack();
  await waitForMarkCount(page, 0);
  await page.goForward();
  await waitForMarkCount(page, 2);
  await page.click("#undo");
  await waitForMarkCount(page, 0);
  await page.click("#redo");
  await waitForMarkCount(page, 2);
  await page.reload();
  await waitForMarkCount(page, 2);
  assert.equal(await readMarks(page), "....o.x..");
});

test("gives every empty cell an accessible label with its value", async (t) => {
  const page = await openPage(t, "#start=xx./oo./...");
  await page.click("#values");
  await waitForText(page, "#commentary", "Proved: X wins on the next move.");
  const labels = await page
    .locator("#board .cell:has(.value)")
    .evaluateAll((cells) => cells.map((cell) => cell.ariaLabel));
  assert.deepEqual(labels, [
    "c3, empty, Win in 1 move",
    "c2, empty, Draw",
    "a1, empty, Loss in 2 moves",
    "b1, empty, Loss in 2 moves",
    "c1, empty, Loss in 2 moves",
  ]);
});

test("the options set the players and the board size", async (t) => {
  const page = await openPage(t);
  await selectGameOption(page, "players", "o");
  await waitForMarkCount(page, 1);
  await selectGameOption(page, "players", "people");
  await selectGameOption(page, "first", "o");
  await waitForText(page, "#status", "O to move");
  await page.fill("#options [name=cols]", "7");
  await page.keyboard.press("Enter");
  await locateCell(page, "g3").click();
  await waitForMarkCount(page, 1);
  assert.match(page.url(), /game=7,3,3&first=o&moves=g3&players=people/);
});

test("the explanation describes the played move, and links to it in the tree view", async (t) => {
  const page = await openPage(t);
  await locateCell(page, "b2").click();
  await waitForMarkCount(page, 2);
  const reply = await page.getAttribute("#board .last", "data-cell");
  await waitForText(page, "#explanation", `O played ${reply}; it is one of 4 moves that hold the draw.`);
  assert.match(await page.getAttribute("a#why", "href"), new RegExp(`view=tree.*&moves=b2&played=${reply}$`));
});

test("the explanation reports a mistake of a weaker level", async (t) => {
  const page = await openPage(t, "#level=easy&moves=b2,a3,b1,c3");
  await waitForText(page, "#explanation", "O played c3 and left X's line b3–b1 open; that was a slip");
});

test("between two humans, explains a move only on request", async (t) => {
  const page = await openPage(t, "#players=people&moves=b2,b1");
  assert.equal(await page.textContent("#explanation"), "Why this move?");
  await page.click("#why");
  await waitForText(page, "#explanation", "O played b1; that was a slip");
});

test("pausing a computer game persists across a reload", async (t) => {
  const page = await openPage(t, "#players=computers&moves=b2,a1,a3,c1,b1,b3");
  await page.click("#pause");
  await waitForPhase(page, "paused");
  const pausedMarks = await readMarks(page);
  await page.reload();
  await waitForText(page, "#status", "Paused");
  assert.equal(await readMarks(page), pausedMarks);
  await page.keyboard.press("p");
  await waitForText(page, "#status", "Tie!");
});

test("keyboard shortcuts are case-insensitive", async (t) => {
  const page = await openPage(t, "#moves=a1,b2");
  await page.keyboard.press("N");
  await waitForMarkCount(page, 0);
});

test("changing the players with arrow keys pauses the game until the selection is confirmed", async (t) => {
  const page = await openPage(t, "#moves=a1,b2");
  await openOptions(page);
  await page.focus("#options [name=players]");
  const phases = [];
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "ArrowUp"]) {
    await page.keyboard.press(key);
    phases.push(await page.getAttribute("#play", "data-phase"));
  }
  assert.deepEqual(phases, ["paused", "human", "paused", "human", "paused"]);
  await page.keyboard.press("Tab");
  await waitForMarkCount(page, 3);
});

test("the values toggle and the redo list persist across a reload and navigation", async (t) => {
  const page = await openPage(t, "#players=people");
  await playCells(page, "a1", "b2", "c3");
  await page.click("#undo");
  await page.click("#values");
  await page.click("nav [data-view=play]");
  await page.reload();
  await page.click("nav [data-view=workshop]");
  await page.click("nav [data-view=play]");
  await waitForText(page, "#analysis", "Proved: a draw");
  assert.equal(await readMarks(page), "....o.x..");
  await page.click("#redo");
  assert.equal(await readMarks(page), "..x.o.x..");
});

test("rejects a size out of range, and resets the field to the current value", async (t) => {
  const page = await openPage(t, "#moves=a1,b2");
  await openOptions(page);
  await page.fill("#options [name=rows]", "21");
  await page.keyboard.press("Enter");
  await waitForText(page, "#notice", "from 1 to 20");
  assert.equal(await page.inputValue("#options [name=rows]"), "3");
  assert.equal(await readMarks(page), "....o.x..");
});
