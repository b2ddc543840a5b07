import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { openOptions, openPage, waitForText } from "./harness.js";

test("the language comes from the browser, and can be switched", async (t) => {
  const page = await openPage(t, "", { locale: "zh-CN" });
  await waitForText(page, "#status", "轮到你了");
  await page.selectOption("#language", "tr");
  await page.reload();
  await waitForText(page, "#status", "Sıra sende");
  assert.equal(await page.getAttribute("html", "lang"), "tr");
});

const readCatalogue = (language) =>
  readdirSync(`web/locales/${language}`).flatMap((fileName) =>
    Object.entries(JSON.parse(readFileSync(`web/locales/${language}/${fileName}`, "utf8"))),
  );

test("the catalogues have the same keys and placeholders, and no duplicate key", () => {
  const keys = readCatalogue("en").map(([key]) => key);
  assert.deepEqual(keys, [...new Set(keys)]);
  const listPlaceholders = (language) => {
    const entries = readCatalogue(language);
    return entries.map(([key, text]) => [key, [...new Set(text.match(/\{\w+\}/g))].sort()]);
  };
  assert.deepEqual(listPlaceholders("zh"), listPlaceholders("en"));
  assert.deepEqual(listPlaceholders("tr"), listPlaceholders("en"));
});

/** One input for each kind of position error. The parts that an error message quotes contain no Latin words. */
const INVALID_POSITIONS = [
  "",
  "xxx/.x./o..",
  "xxx/ooo/...",
  "xxx/oo./o.o",
  "xo/xo./...",
  "xo.xo",
  "xo./.§./...",
  "x../.../... x",
  "[[1,2,0],[0,1,0],[0,0,2]]",
  "b2 b2",
  "h8 i9 j7",
  "a1 b1 a2 b2 a3 b3",
  "3,3,30 .../.../...",
  "Piskvorky 15x15, 11:11, 0\n16,1,0\n1,1,0",
  "Piskvorky 15x15, 11:11, 0\n1,1,0\n2,,\n3,3,0",
  "(;GM[4]SZ[15];B[hh];B[hi])",
  "(;GM[4]SZ[15]RU[renju];B[hh])",
  "(;GM[4]SZ[15];B[hh]",
];

const extractLatinWords = (text) => text.replace(/\{\w+\}/g, "").match(/\p{Script=Latin}{3,}/gu) ?? [];

for (const [language, locale] of [
  ["zh", "zh-CN"],
  ["tr", "tr"],
]) {
  test(`position errors contain no English in ${locale}`, async (t) => {
    const catalogueWords = new Set(readCatalogue(language).flatMap(([, text]) => extractLatinWords(text)));
    const page = await openPage(t, "", { locale });
    await openOptions(page);
    await page.click("#setup-open");
    const errorMessages = new Set();
    for (const text of INVALID_POSITIONS) {
      await page.fill("#setup [name=text]", text);
      const errorMessage = await page.textContent("#setup-error:not(:empty)");
      const untranslatedWords = extractLatinWords(errorMessage).filter((word) => !catalogueWords.has(word));
      assert.deepEqual(untranslatedWords, [], errorMessage);
      errorMessages.add(errorMessage);
    }
    assert.ok(errorMessages.size > INVALID_POSITIONS.length * 0.8, "the inputs should produce distinct error messages");
  });
}

test("translates the error for an invalid URL", async (t) => {
  await waitForText(await openPage(t, "#moves=b2,b2", { locale: "zh-CN" }), "#notice", "b2 已经有子了");
});

test("translates a tree's syntax error, with its line and column", async (t) => {
  const page = await openPage(t, "#v=1&view=tree", { locale: "zh-CN" });
  await page.fill("#problem textarea", "[1, [2, oops]]");
  await page.click("#problem [type=submit]");
  await waitForText(page, "#problem-error", '第 1 行第 9 列："oops" 不是数');
});
