import { test } from "node:test";
import { assertAccessible, openPage } from "./harness.js";

const CONTEXT_OPTIONS = [
  { viewport: { width: 320, height: 568 }, colorScheme: "dark", locale: "tr" },
  { viewport: { width: 1280, height: 800 }, colorScheme: "light", locale: "zh-CN" },
];

/** For each URL fragment, a function that reveals the screen's initially hidden content. */
const SCREENS = {
  "": async () => {},
  "#moves=a3,b2,b3,c3,a2,a1": (page) => page.locator("#review button").waitFor(),
  "#game=20,20,5&moves=j10,k11": async () => {},
  "#start=xx./oo./...": async (page) => {
    await page.click("#values");
    await page.click("#options-toggle");
    await page.locator(".value").first().waitFor();
    await assertAccessible(page);
    await page.click("#setup-open");
  },
  "#v=1&view=tree": async (page) => {
    await page.click("#next-cutoff");
    await page.locator(".node.pruned").first().waitFor();
  },
  "#view=tree&start=xox/.o./.x.": async () => {},
  "#view=practice&seed=a": async (page) => {
    await page.click("#exercise [type=submit]");
    await page.locator("[data-mark=next]").waitFor();
  },
  "#view=workshop&task=computerMove": async (page) => {
    await page.click("#check");
    await page.locator(".failure").waitFor();
    await assertAccessible(page);
    await page.click("#assessment .button");
    await page.locator(".call.wrong").waitFor();
  },
};

for (const contextOptions of CONTEXT_OPTIONS) {
  for (const [fragment, revealContent] of Object.entries(SCREENS)) {
    test(`${fragment || "the start screen"} is accessible at ${contextOptions.viewport.width} px`, async (t) => {
      const page = await openPage(t, fragment, contextOptions);
      await revealContent(page);
      await assertAccessible(page);
    });
  }
}
