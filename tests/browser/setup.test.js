import assert from "node:assert/strict";
import { test } from "node:test";
import { locateCell, openOptions, openPage, readMarks, waitForMarkCount, waitForText } from "./harness.js";

const TEXT_SELECTOR = "#setup [name=text]";

async function openSetup(page) {
  await openOptions(page);
  await page.click("#setup-open");
}

test("previews a pasted board, and cycles a cell on click", async (t) => {
  const page = await openPage(t);
  await openSetup(page);
  await page.fill(TEXT_SELECTOR, "X | O |  \n---------\n  | X |  \n---------\n  |   | O");
  await waitForMarkCount(page, 4, "#setup-board");
  await locateCell(page, "a1", "#setup-board").click();
  assert.equal(await page.inputValue(TEXT_SELECTOR), "xo./.x./x.o");
  await waitForText(page, "#setup-summary", "you will play O");
  await page.click("text=Play from here");
  await waitForMarkCount(page, 5);
  await waitForText(page, "#status", "Your turn");
});

test("reports invalid input, and keeps it across a reload", async (t) => {
  const page = await openPage(t, "#players=people");
  await openSetup(page);
  await page.fill(TEXT_SELECTOR, "XXX/OOO/...");
  await waitForText(page, "#setup-error", "both sides have a line");
  await locateCell(page, "a1", "#setup-board").click({ force: true });
  await page.reload();
  await openSetup(page);
  assert.equal(await page.inputValue(TEXT_SELECTOR), "XXX/OOO/...");
  await page.fill(TEXT_SELECTOR, "[[1,2,0],[0,1,0],[0,0,2]]");
  await page.fill("#setup [name=marks]", "1,2");
  await page.click("text=Play from here");
  await waitForMarkCount(page, 4);
  assert.equal(await readMarks(page), "xo..x...o");
});

test("“In a row” can be corrected before or after a paste is played", async (t) => {
  const page = await openPage(t, "#players=people");
  await openSetup(page);
  await page.fill(TEXT_SELECTOR, "xxx../...../ooo../...../.....");
  await page.fill("#setup [name=k]", "5");
  await page.click("text=Play from here");
  await page.waitForURL(/game=5,5,5&start=xxx/);
  const setLineLength = async (k) => {
    await page.fill("#options [name=k]", k);
    await page.keyboard.press("Enter");
  };
  await setLineLength("4");
  await page.waitForURL(/game=5,5,4&start=xxx/);
  await setLineLength("3");
  await waitForText(page, "#notice", "does not fit those rules");
  assert.equal(await page.inputValue("#options [name=k]"), "4");
  await waitForMarkCount(page, 6);
});

test("opens a game record with its own rules", async (t) => {
  const page = await openPage(t, "#players=people");
  await openSetup(page);
  const record = Buffer.from("Piskvorky 20x20, 11:11, 0\r\n1,1,0\r\n20,20,5\r\n2,1,9\r\none\r\ntwo\r\n-1\r\n");
  await page.setInputFiles("#setup [name=file]", { name: "game.psq", mimeType: "text/plain", buffer: record });
  await waitForMarkCount(page, 3, "#setup-board");
  await page.click("text=Play from here");
  await page.waitForURL(/game=20,20,5&moves=a20,t1,b20/);
});

test("pasted text keeps its own rules and first player", async (t) => {
  const page = await openPage(t, "#game=15,15,5&first=o&players=people");
  await openSetup(page);
  await page.fill(TEXT_SELECTOR, "(;GM[4]SZ[15]RU[renju];B[hh])");
  await waitForText(page, "#setup-error", "renju");
  await page.fill(TEXT_SELECTOR, "h8 i9 j7");
  await waitForMarkCount(page, 3, "#setup-board");
  await page.fill(TEXT_SELECTOR, "Piskvorky 15x15, 11:11, 0\n8,8,0\n8,8,0");
  await waitForText(page, "#setup-summary", "is left out. O to move");
  await page.fill(TEXT_SELECTOR, `15,15,6 ${Array(15).fill(".".repeat(15)).join("/")}`);
  await page.click("text=Play from here");
  await page.waitForURL(/game=15,15,6/);
});

const makeEmptyBoard = (size) => Array(size).fill(".".repeat(size)).join("/");

test("pasted moves use the current game, unless the text names its own", async (t) => {
  for (const [game, text, expected] of [
    ["4,4,3", "b2 c3 b3", "4,4,3"],
    ["15,15,5", "b2 c3 b3", "15,15,5"],
    ["4,4,4", "3,3,3 b2 c3 b3", "3,3,3"],
  ]) {
    const page = await openPage(t, `#game=${game}&players=people`);
    await openSetup(page);
    await page.fill(TEXT_SELECTOR, text);
    await page.click("text=Play from here");
    await waitForMarkCount(page, 3);
    assert.equal(await page.inputValue("#options [name=preset]"), expected);
  }
});

test("“In a row” applies only to the board size for which it was set", async (t) => {
  for (const [game, fields, text, expected] of [
    ["15,15,5", { k: 6 }, "x../.o./...", "3,3,3"],
    ["4,4,4", { k: 3 }, makeEmptyBoard(15), "15,15,5"],
    ["4,4,4", { k: 3 }, "x.../.o../..../....", "4,4,3"],
    ["3,3,3", { cols: 15, rows: 15 }, "b2 c3 b3", "15,15,5"],
  ]) {
    const page = await openPage(t, `#game=${game}&players=people`);
    await openSetup(page);
    for (const [name, value] of Object.entries(fields)) await page.fill(`#setup [name=${name}]`, String(value));
    await page.fill(TEXT_SELECTOR, text);
    await page.click("text=Play from here");
    await page.locator("#setup").waitFor({ state: "hidden" });
    assert.equal(await page.inputValue("#options [name=preset]"), expected);
  }
});
