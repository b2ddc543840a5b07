// End-to-end tests of the workshop. The judge's messages are tested without a browser in workshop-judge.test.js.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { locateCell, openPage, readMarks, waitForMarkCount, waitForText } from "./harness.js";
import { editSolution, SOLUTIONS } from "./workshop/course.js";
import { CORRECT_VARIANTS } from "./workshop/rewrites.js";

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

const getStatusIcons = async (page) =>
  (await page.locator("#tasks a").allTextContents()).map((tab) => tab.match(/[✓✎]/) ?? "-").join("");

async function startTestGame(page, cellName) {
  await page.click("#challenge");
  await locateCell(page, cellName, "#test-game-board").click();
}

/** Downloads the game, opens it from disk with no network, and plays it to a tie. */
async function playDownloadedGame(context, page) {
  const directory = mkdtempSync(join(tmpdir(), "noughts-game-"));
  context.after(() => rmSync(directory, { recursive: true }));
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.click("#assessment >> text=Download my game"),
  ]);
  const file = join(directory, download.suggestedFilename());
  await download.saveAs(file);
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(file).href);
  for (const index of [4, 8, 1, 3, 6]) await page.locator("#board button").nth(index).click();
  assert.equal((await page.locator("#board button").allTextContents()).join(""), "OXOXXOXOX");
  assert.equal(await page.textContent("#status"), "A tie.");
  return readFileSync(file, "utf8");
}

test("a learner fixes bugs, passes all four steps, and plays the downloaded game offline", async (context) => {
  const page = await openPage(context, "#view=workshop");
  await checkCode(
    page,
    editSolution("finalScore", "return null;", "console.log('<b>', cells.length)"),
    /gives undefined, and should give null.*<b> 9/,
  );
  await checkCode(page, `// </script>\n${SOLUTIONS.finalScore}`, /Passed!/);
  await page.reload();
  await waitForText(page, "#assessment", "Passed!");
  await page.click("text=Next: 2. Minimax");
  await waitForText(page, "#task-title", "Minimax");

  await checkCode(page, editSolution("score", "i++", "i+1"), /An endless loop/);
  assert.match(await page.textContent("#editor .faulty"), /i\+1/);
  await checkCode(page, editSolution("score", "= turn;", "== turn;"), /score calls itself for ever/);
  assert.match(await page.textContent("#solution"), /So far: 2/);
  await checkCode(page, editSolution("score", "score(cells, next)", "score(cells, turn)"), /should be given "X"/);
  await page.click("text=Watch my code think");
  await page.click("#calls-wrong");
  await waitForText(page, ".call.wrong.current", "first wrong step");
  await page.click("text=See a right search");
  await waitForText(page, "#step-message", /O.*highest/);
  await page.goBack();
  await page.locator(".call.wrong").waitFor();
  await page.goBack();
  await waitForText(page, "#assessment:visible", 'should be given "X"');
  await page.click("summary >> text=A solution");
  await page.click("text=Put it in the editor");
  assert.match(await page.inputValue("#code"), /\/\/ The base case/);
  await checkCode(page, `const other = 1;\n${SOLUTIONS.score}`, /Passed!/);

  await openTask(page, "Never lose");
  await page.fill("#code", editSolution("computerMove", "return move", "return move.up()"));
  await startTestGame(page, "a3");
  await waitForText(page, "#test-game", "it calls move.up, which is not a function");
  await page.fill("#code", editSolution("computerMove", "return move", "return move + 1"));
  await page.click("#test-game-retry");
  await waitForMarkCount(page, 2, "#test-game-board");
  assert.equal(await readMarks(page, "#test-game-board"), "x....o...");
  // If it were left undeclared, `top` would be a property of the downloaded game's window.
  await checkCode(page, SOLUTIONS.computerMove.replace("let best", "best").replaceAll("best", "top"), /Passed!/);

  await openTask(page, "Alpha-beta");
  await checkCode(
    page,
    editSolution("alphaBeta", "if (alpha >= beta) break;", ""),
    /^Not yet.*The answer is right, but/,
  );
  const { alphaBeta } = CORRECT_VARIANTS["a and b, a closed window as the answer, and a name used again"];
  await checkCode(page, alphaBeta, /Passed!.*where plain minimax makes 549,946/);
  await startTestGame(page, "a3");
  await waitForText(page, "#test-game", "Your alphaBeta chose that move");
  assert.equal(await getStatusIcons(page), "✓✓✓✓-");

  await openTask(page, "Minimax");
  await page.fill("#code", editSolution("score", "i++", "i+1"));
  assert.equal(await getStatusIcons(page), "✓✎✎✎-");
  await openTask(page, "Never lose");
  await checkCode(page, await page.inputValue("#code"), /Mend that first: 2. Minimax.*Step 2, line 9/);
  assert.equal(await getStatusIcons(page), "✓-✎✎-");
  await openTask(page, "Minimax");
  await page.fill("#code", `const other = 1;\n${SOLUTIONS.score}`);
  await openTask(page, "Never lose");
  await checkCode(page, await page.inputValue("#code"), /Passed!/);
  assert.equal(await getStatusIcons(page), "✓✓✓✓-");
  assert.ok((await playDownloadedGame(context, page)).includes(alphaBeta));
});

test("the editor indents, undoes a reset and releases the focus, and two tabs lose no code", async (context) => {
  const page = await openPage(context, "#view=workshop&task=score");
  const secondPage = await page.context().newPage();
  await secondPage.goto(page.url());
  await page.fill("#code", "");
  await page.keyboard.type("function score() {\nreturn 7\n}");
  const typedCode = "function score() {\n  return 7\n}";
  assert.equal(await page.inputValue("#code"), typedCode);
  await page.locator("#editor .active-bracket", { hasText: "}" }).waitFor();
  await page.click("#code-reset");
  assert.notEqual(await page.inputValue("#code"), typedCode);
  await page.keyboard.press("ControlOrMeta+z");
  await page.click("#code-reset");
  await page.click("#code-undo");
  await page.click("#code-reset");
  await page.reload();
  await page.click("#other-take");
  await page.click("#code");
  for (const key of ["Escape", "Tab"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => document.activeElement.id), "check");

  await secondPage.fill("#code", "const score = () => 8;");
  await page.click("#check");
  await waitForText(page, "#assessment", "score gives 7");
  await page.close();
  await secondPage.reload();
  await secondPage.click("#other-take");
  assert.equal(await secondPage.inputValue("#code"), typedCode);
  await secondPage.click("#other-take");
  assert.equal(await secondPage.inputValue("#code"), "const score = () => 8;");
  await secondPage.click("#other-drop");
  assert.ok(await secondPage.isHidden("#other-version"));
});

test("a pasted bot gets the command line's verdict", async (context) => {
  const page = await openPage(context, "#view=workshop&task=any");
  const readBotFile = (fileName) => readFileSync(`tests/bots/${fileName}`, "utf8");
  // Its move needs an element that `setup` creates only after using a p5 constant.
  const sketch = readBotFile("sketch.js").replace("bestMove();", "textAlign(CENTER); caption = createP(); $&");
  const search = readBotFile("minimax.js").replace("function bestMove() {", "let caption; $& caption.html('…');");
  await checkCode(page, `${sketch}\n${search}`, /Perfect.*bestMove\(\)/s);
  const component = `export const Cell = ({ i }) => <p {...{ i }}>{[<b key={i} />]} it's</p>;`;
  await checkCode(page, `${readBotFile("workshop.js").replace('"X");', '"O");')}\n${component}`, /Flawed/);
  await startTestGame(page, "b2");
  await waitForMarkCount(page, 2, "#test-game-board");
  await checkCode(page, "function hello() {}", /Functions found: hello\(\)/);
  await page.fill("#code", "for (;;) {}");
  await page.click("#check");
  await page.click("#stop");
  await waitForText(page, "#assessment", "Stopped.");
});

test("a learner's code can access neither a server nor the page's storage", async (context) => {
  const requestedUrls = [];
  const server = createServer((request, response) => response.end(String(requestedUrls.push(request.url))));
  server.on("upgrade", (request, socket) => requestedUrls.push(request.url) && socket.destroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  const page = await openPage(context, "#view=workshop");
  const url = `http://127.0.0.1:${server.address().port}/`;
  const attempts = [
    `fetch("${url}fetch").catch(() => {})`,
    `const request = new XMLHttpRequest(); request.open("GET", "${url}xhr", false); request.send()`,
    `new WebSocket("${url.replace("http", "ws")}socket")`,
    `import("${url}module.js").catch(() => {})`,
    `new EventSource("${url}events")`,
  ].map((attempt) => `try { ${attempt}; } catch {}`);
  await checkCode(page, `${attempts.join("\n")}\nfunction finalScore(cells) { indexedDB.open("x"); }`, /SecurityError/);
  assert.deepEqual(requestedUrls, []);
});
