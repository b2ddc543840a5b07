// Smoke tests in Firefox and WebKit. A browser that is not installed is skipped, unless `NOUGHTS_ALL_BROWSERS` is
// set.

import assert from "node:assert/strict";
import { test } from "node:test";
import { findExecutable, startHost } from "./host.js";
import { startFirefox, startWebKit } from "./webdriver.js";

const BROWSERS = [
  ["Firefox", findExecutable("firefox-esr", "firefox"), startFirefox],
  ["WebKit", findExecutable("xvfb-run") && findExecutable("WebKitWebDriver"), startWebKit],
];

const getEnabledCellSelector = (name) => `#board [data-cell=${name}][aria-disabled=false]`;

async function playAndOpenExplanation(page) {
  await page.click(getEnabledCellSelector("a1"));
  await page.waitForText("#explanation", "O played b2; it is the only move that holds the draw.");
  await page.click("#values");
  await page.waitForText("#analysis", "Proved: a draw");
  await page.click("#undo");
  await page.reload();
  await page.waitForElement("#board .value");
  await page.click("#redo");
  await page.click("a#why");
  await page.waitForElement("#tree .node");
  await page.back();
  await page.waitForElement("#play:not([hidden]) [data-cell=b2] .o");
}

async function setUpAndWin(page) {
  await page.click("#options-toggle");
  await page.click("#setup-open");
  await page.waitForElement("#setup-summary:not(:empty)");
  await page.clear("#setup [name=text]");
  await page.type("#setup [name=text]", "XX_ OO_ ___");
  await page.waitForElement("#setup-board [data-cell=a2] .o");
  await page.click("#setup [type=submit]");
  await page.waitForElement("#board [data-cell=a2] .o");
  await page.click(getEnabledCellSelector("c3"));
  await page.waitForText("#score", "You (X) 1");
}

async function playGomoku(page) {
  await page.click('#options [name=preset] [value="15,15,5"]');
  // This move is not in the opening book, so the values are estimates.
  await page.click(getEnabledCellSelector("g7"));
  await page.waitForElement("#move-list li:nth-child(2)");
  await page.waitForElement("#analysis .line");
}

async function gradeExercise(page) {
  await page.click("nav [data-view=practice]");
  await page.type("#exercise input[data-answer]:not([type=checkbox])", "777");
  await page.click("#exercise [type=submit]");
  await page.waitForElement("#grade:not(:empty)");
  await page.executeScript("location.hash = '#v=1&view=practice&tree=[[(0.25,4),(0.75,16)],7]'");
  await page.waitForElement("#practice:not(.loading) .probability");
  await page.type('[data-answer="r.0 value"]', "10");
  await page.click("#exercise [type=submit]");
  await page.waitForText("#grade", "0.25 × 4 + 0.75 × 16 = 13");
}

async function checkWorkshopCode(page) {
  await page.click("nav [data-view=workshop]");
  await page.waitForElement("#workshop:not([inert])");
  await page.click("#check");
  await page.waitForText("#assessment", "Not yet.");
}

async function checkPythonStep(page) {
  await page.executeScript('location.hash = "view=workshop&task=finalScore&language=python"');
  await page.waitForElement("#python-status progress");
  await page.click("#check");
  await page.waitForText("#assessment", "final_score gives None");
}

async function checkPythonBot(page) {
  await page.click('#tasks [href$="task=any"]');
  await page.waitForElement("#bot-choose-files");
  await page.executeScript(
    `const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([arguments[0]], "bot.py"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));`,
    "def minimax(board):\n    return max([board], key=minimax)\n\nminimax(1)\n",
  );
  await page.waitForElement(".file-tab");
  await page.click("#check");
  await page.waitForText("#assessment", "RecursionError");
}

const SCENARIOS = [
  playAndOpenExplanation,
  setUpAndWin,
  playGomoku,
  gradeExercise,
  checkWorkshopCode,
  checkPythonStep,
  checkPythonBot,
];

for (const [name, browserPath, startBrowser] of BROWSERS) {
  const skip = !browserPath && !process.env.NOUGHTS_ALL_BROWSERS && `${name} is not installed`;
  test(`the smoke tests pass in ${name}`, { skip }, async (t) => {
    assert.ok(browserPath, "install firefox-esr, webkit2gtk-driver and xvfb");
    const host = await startHost(0, { redirects: true });
    t.after(host.stop);
    const page = await startBrowser(t, browserPath);
    await page.goto(host.url);
    for (const runScenario of SCENARIOS) {
      await runScenario(page);
      assert.ok(
        await page.executeScript("return document.getElementById('notice').hidden"),
        `${runScenario.name} showed an error notice`,
      );
      assert.ok(
        await page.executeScript("return document.documentElement.scrollWidth <= innerWidth"),
        `${runScenario.name} overflows`,
      );
    }
  });
}
