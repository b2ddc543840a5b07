// Viewport helpers for the tests of the tree view and Practice.

import assert from "node:assert/strict";

export const VIEWPORTS = [
  { width: 1366, height: 650 },
  { width: 360, height: 740 },
];

/** Asserts that each element is entirely inside the viewport, and that nothing covers its centre. */
export async function assertInView(page, ...selectors) {
  for (const selector of selectors) {
    const isInView = await page.locator(selector).evaluate((element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const topmostElement = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
      const isInside = left >= 0 && top >= -1 && right <= innerWidth && bottom <= innerHeight + 1;
      return isInside && element.contains(topmostElement);
    });
    assert.ok(isInView, `${selector} is outside the viewport or covered`);
  }
}
