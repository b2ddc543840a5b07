// Checks that the result of an action is inside the viewport of a small laptop and of a phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, waitForText } from "./harness.js";

async function assertInView(page, selector) {
  const { y, height } = await page.locator(selector).first().boundingBox();
  assert.ok(y >= 0 && y + height <= page.viewportSize().height + 1, `${selector} is at ${y}`);
}

for (const viewport of [
  { width: 1366, height: 650 },
  { width: 360, height: 740 },
]) {
  test(`the workshop's verdict is in the viewport at ${viewport.width} px, and persists across a reload`, async (t) => {
    const page = await openPage(t, "#view=workshop", { viewport });
    await page.click("#check");
    await waitForText(page, "#assessment", "Not yet.");
    await assertInView(page, ".failure .fact");
    await page.reload();
    await waitForText(page, "#assessment", "Not yet.");
  });
}
