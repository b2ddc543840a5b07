// Tests of the tree view.

import assert from "node:assert/strict";
import { test } from "node:test";
import { locateCell, openPage, waitForMarkCount, waitForText } from "./harness.js";
import { assertInView, VIEWPORTS } from "./viewport.js";

const NUMERIC_TREE_FRAGMENT = "#v=1&view=tree";
const TEXT_SELECTOR = "#problem [name=text]";

const waitForStep = (page, step) => waitForText(page, "#progress", new RegExp(`^Step ${step} of`));
const getNodeIds = (page, selector) =>
  page.locator(selector).evaluateAll((nodes) => nodes.map((node) => node.dataset.id).sort());

/** Submits `text`, and waits until its search has loaded, which focuses the Play button. */
async function submitText(page, text) {
  await page.fill(TEXT_SELECTOR, text);
  await page.click("#problem [type=submit]");
  await page.locator("#run:focus").waitFor();
}

async function jumpToEndAndExpect(page, expectedText) {
  await page.keyboard.press("End");
  await waitForText(page, "#step-message", expectedText);
}

test("the first lesson is minimax on three empty cells, and then pruning", async (t) => {
  const page = await openPage(t);
  await page.click("nav >> text=Watch it think");
  await waitForText(page, "#progress", "1 of 11 nodes");
  assert.deepEqual(await page.locator(".band").allTextContents(), ["X (MAX)", "O (MIN)", "X (MAX)"]);
  await waitForText(page, "#legend", "1: X wins. 0: a draw. −1: O wins.");
  assert.doesNotMatch(await page.innerText("#tree"), /[αβ]|window/);
  await jumpToEndAndExpect(page, "the value is 1, by playing b1");
  await page.click("text=Now add pruning");
  await waitForText(page, "#progress", "1 of 9 nodes visited");
  await page.click("#next-cutoff");
  await waitForText(page, "#step-message", "Pruned under a1: b1.");
  await waitForText(page, "#lesson", /α is .* β .*window/);
});

test("the tree starts paused, and steps, jumps and scrubs", async (t) => {
  const page = await openPage(t, NUMERIC_TREE_FRAGMENT);
  await waitForText(page, "#step-message", "MAX is to move");
  await page.keyboard.press("ArrowRight");
  await waitForText(page, "#step-message", "MAX tries B.");
  assert.equal(await page.textContent(".node.current .name"), "B");
  await waitForText(page, "#pseudocode mark", "make the move");
  await page.keyboard.press("o");
  await waitForText(page, "#step-message", "α rises to 3");
  await page.keyboard.press("C");
  await waitForText(page, "#step-message", "MIN can already hold this to 2, and MAX has 3 elsewhere");
  await waitForText(page, "#progress", "2 of 9 leaves pruned: I = 4, J = 6");
  assert.equal(await page.textContent(".node.current .node-value"), "≤ 2");
  await page.keyboard.press("ArrowLeft");
  await waitForText(page, "#step-message", "β falls to 2");
  assert.equal(await page.locator(".node.pruned").count(), 0);
  await page.locator("#step-slider").fill("2");
  await waitForStep(page, 2);
  await page.reload();
  await waitForStep(page, 2);
  await page.selectOption("#speed", "30");
  await page.click("#run");
  await waitForText(page, "#step-message", "the value is 3");
  assert.deepEqual(await getNodeIds(page, ".node.principal"), ["r", "r.0", "r.0.0"]);
});

test("renders a typed tree's labels as text, and reports the location of a syntax error", async (t) => {
  const page = await openPage(t, NUMERIC_TREE_FRAGMENT);
  await page.fill(TEXT_SELECTOR, "[1, [2, oops]]");
  await page.click("#problem [type=submit]");
  await waitForText(page, "#problem-error", "line 1, column 9");
  await page.selectOption("#language", "tr");
  await waitForText(page, "#problem-error", 'Ağaç okunamadı: satır 1, sütun 9: "oops" bir sayı değil');
  await page.selectOption("#language", "en");
  await submitText(page, '("<img src=x>": (-1.5, 2), 0.5)');
  await waitForText(page, "#canvas", "<img src=x>");
  await page.check("#search-options [name=minRoot]");
  await waitForText(page, "#step-message", "MIN is to move");
  await page.reload();
  await page.click("#to-end");
  await waitForText(page, "#step-message", "the value is 0.5");
});

test("the whole game tree has the known sizes, and unfolds on demand", async (t) => {
  const page = await openPage(t, "#v=1&view=tree&game=3,3,3&first=x");
  await waitForText(page, "#progress", "1 of 18,297 nodes");
  await waitForText(page, "#chart", /Minimax549,946.*left to right18,297/);
  await page.check("#search-options [name=freshWindow]");
  await waitForText(page, "#progress", "1 of 30,710 nodes");
  await page.selectOption("#search-options [name=algorithm]", "minimax");
  await waitForText(page, "#progress", "1 of 549,946 nodes");
  await page.click('[data-id="r.4"] rect');
  await page.locator('[data-id="r.4.7"]').waitFor();
  await page.locator("#step-slider").fill("1000000");
  await waitForStep(page, "1,000,000");
  assert.ok((await page.locator(".node").count()) < 100);
  await waitForText(page, "#effect-remember", "549,946 → 16,168");
  await page.check("#search-options [name=remember]");
  await waitForText(page, "#progress", "1 of 16,168 nodes");
});

test("“Why this move?” opens on the answer, with the move that was made", async (t) => {
  const page = await openPage(t);
  await locateCell(page, "b2").click();
  await waitForMarkCount(page, 2);
  const reply = await page.getAttribute("#board .cell:has(svg.o)", "data-cell");
  await page.click("text=Why this move?");
  await waitForText(page, "#step-message", `O (MIN) played ${reply}, worth 0 (a draw). No move is better.`);
  assert.equal(await page.textContent(".node.played .name"), reply);
  const childIds = (await getNodeIds(page, ".node")).filter((id) => /^r\.\d$/.test(id));
  const childValues = await Promise.all(childIds.map((id) => page.textContent(`[data-id="${id}"] .node-value`)));
  assert.deepEqual(childValues, ["0", "1", "0", "1", "1", "0", "1", "0"]);
  await page.goto(`${page.url().split("#")[0]}#v=1&view=tree&moves=b2&played=b1&algorithm=alpha-beta`);
  await waitForText(
    page,
    "#step-message",
    "played b1, worth 1 (X wins). It could have had 0 (a draw), by playing a3, c3, a1, c1.",
  );
});

test("neither a turn nor a depth limit is inherited from another board", async (t) => {
  const page = await openPage(t, "#view=tree");
  await submitText(page, "xx./oo./...");
  await jumpToEndAndExpect(page, "the value is 1,");
  await submitText(page, "x../.../...");
  await waitForText(page, "#step-message", "O (MIN) is to move");
  assert.ok(await page.isHidden("#problem [name=turn]"));
  await submitText(page, "xx./oo./...");
  await jumpToEndAndExpect(page, "the value is 1,");
  await page.selectOption("#problem [name=turn]", "o");
  await waitForText(page, "#step-message", "O (MIN) is to move");
  await submitText(page, "x.../..../..../....");
  assert.equal(await page.inputValue("#search-options [name=depth]"), "4");
  await page.reload();
  await submitText(page, "x../.o./..x");
  assert.equal(await page.inputValue("#search-options [name=depth]"), "");
  await jumpToEndAndExpect(page, "the value is 0,");
});

test("an unsubmitted draft persists across an option change, navigation and a reload", async (t) => {
  const page = await openPage(t, "#view=tree");
  await page.fill(TEXT_SELECTOR, "[[7,8],[9");
  await page.selectOption("#problem [name=kind]", "tree");
  await page.check("#search-options [name=symmetry]");
  await page.waitForURL(/symmetry/);
  await page.click("nav >> text=Practice");
  await page.locator(".node-box").first().waitFor();
  await page.click("nav >> text=Watch it think");
  await page.reload();
  await waitForStep(page, 0);
  assert.equal(await page.inputValue(TEXT_SELECTOR), "[[7,8],[9");
});

test("with best-first ordering, the explanation names the highlighted node", async (t) => {
  const page = await openPage(t, "#view=tree");
  await submitText(page, "[[2,4,6],[14,5,1],[3,12,8]]");
  await page.selectOption("#search-options [name=order]", "best-first");
  await page.waitForURL(/best-first/);
  await page.click("#to-end");
  await waitForText(page, "#step-message", "by playing D");
  assert.deepEqual(await getNodeIds(page, ".node.principal"), ["r", "r.2", "r.2.0"]);
  assert.equal(await page.textContent('[data-id="r.2"] .name'), "D");
});

test("resets a rejected option, and shows the error", async (t) => {
  const page = await openPage(t, "#v=1&view=tree&game=gomoku");
  await page.fill("#search-options [name=depth]", "");
  await page.keyboard.press("Enter");
  await waitForText(page, "#search-options-error", "passes the limit");
  assert.equal(await page.inputValue("#search-options [name=depth]"), "2");
});

for (const viewport of VIEWPORTS) {
  test(`at ${viewport.width} px Fit shows a large tree, and each result and error is in the viewport`, async (t) => {
    const page = await openPage(t, NUMERIC_TREE_FRAGMENT, { viewport });
    for (const [branching, leafCount] of [
      [3, 27],
      [2, 128],
    ]) {
      await page.fill("#problem [name=branching]", String(branching));
      await submitText(page, Array.from({ length: leafCount }, (_, leafIndex) => (leafIndex * 7) % 23).join(" "));
      assert.equal(await page.locator(".node[role=img]").count(), leafCount);
      await page.keyboard.press("f");
      await assertInView(page, "#step-message", ".node[role=img] >> nth=0", ".node[role=img] >> nth=-1");
    }
    await page.keyboard.press("Space");
    await waitForStep(page, 1);
    await page.check("#search-options [name=minRoot]");
    await waitForText(page, "#step-message", "MIN is to move");
    await assertInView(page, "#step-message", "#progress", '[data-id="r"]');
    await page.fill(TEXT_SELECTOR, "[1,");
    await page.click("#problem [type=submit]");
    await waitForText(page, "#problem-error", "never closed");
    await assertInView(page, "#problem-error");

    await page.click("#zoom-fit");
    await page.evaluate(() => scrollTo(0, 0));
    await page.hover("#canvas");
    await page.mouse.wheel(0, 200);
    await page.waitForFunction(() => scrollY > 0);
  });
}

test("a small tree typed under “A board” is searched as a tree", async (t) => {
  const page = await openPage(t, "#view=tree");
  await submitText(page, "[[1,2],[3,4]]");
  await jumpToEndAndExpect(page, "the value is 3");
});

test("a second explanation never shows the previous tree or its verdict", async (t) => {
  const page = await openPage(t, "#v=1&view=tree&moves=b2,a1,c3&played=b1");
  await waitForText(page, "#step-message", "played b1");
  const firstFrame = await page.evaluate(async () => {
    location.hash = "#v=1&view=tree&moves=b2,a1,c3&played=a3";
    await new Promise((resolve) => addEventListener("hashchange", resolve));
    return document.querySelector(".viewport").textContent;
  });
  assert.doesNotMatch(firstFrame, /played b1/);
  await waitForText(page, "#step-message", "played a3");
});

test("the lesson explains bounds, and follows the strict switch", async (t) => {
  const page = await openPage(t, "#view=tree");
  await waitForText(page, "#lesson", "≤ 0 means “at most 0”");
  await page.click("#lesson-next");
  await waitForText(page, "#lesson", "α ≥ β");
  await page.check("#search-options [name=strict]");
  await waitForText(page, "#lesson", "α > β");
  assert.doesNotMatch(await page.innerText("#tree"), /α ≥ β/);
});

test("a flat list asks for its branching factor, even under “A board”", async (t) => {
  const page = await openPage(t, "#view=tree");
  await page.fill(TEXT_SELECTOR, "3 5 6 9 1 2 0 -1");
  await page.click("#problem [type=submit]");
  await waitForText(page, "#problem-error", "flat list of 8 leaves");
  await page.keyboard.type("2\n");
  await page.locator('[data-id="r.1.1.1"]').waitFor();
});

test("shows a chance node's arithmetic, and a random opponent on a board", async (t) => {
  const page = await openPage(t, "#view=tree");
  await page.selectOption("#search-options [name=algorithm]", "expectimax");
  await waitForText(page, ".band", "O (CHANCE)");
  await page.click("#to-end");
  await waitForText(page, "#step-message", "Here minimax agrees");
  await submitText(page, "[[(0.25, 4), (0.75, 16)], 7]");
  await page.selectOption("#search-options [name=algorithm]", "alpha-beta");
  await waitForText(page, "#lesson", "Nothing is pruned through a chance node");
  await page.locator("#step-slider").fill("8");
  await waitForText(page, "#step-message", "0.25 × 4 + 0.75 × 16 = 13");
  await waitForText(page, "#pseudocode mark", "return sum");
  await waitForText(page, '[data-id="r.0"]', "+ 0.75×16");
});

for (const viewport of VIEWPORTS) {
  test(`at ${viewport.width} px a wide tree is readable, with its step buttons in the viewport`, async (t) => {
    const leaves = Array.from({ length: 36 }, (_, leafIndex) => leafIndex).join(",");
    const page = await openPage(t, `${NUMERIC_TREE_FRAGMENT}&tree=${leaves}&branching=6`, { viewport });
    const fontSizes = await page
      .locator("#canvas text")
      .evaluateAll((texts) =>
        texts.map((text) => Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a),
      );
    assert.ok(Math.min(...fontSizes) >= 11, String(Math.min(...fontSizes)));
    await page.click("#random-tree");
    await page.locator("#run:focus").waitFor();
    await assertInView(page, "#step-back", "#run", "#step-forward", ".band span >> nth=0");
  });
}
