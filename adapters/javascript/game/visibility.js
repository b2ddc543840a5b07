// Whether elements are visible and clickable, as far as their styles determine it without a layout.
import { globalScope } from "./globals.js";

/** @param {any} element @returns {any[]} */
export const getAncestorsAndSelf = (element) =>
  element?.tagName ? [element, ...getAncestorsAndSelf(element.parentNode)] : [];
/** @param {any} element @param {string} name @returns {string} */
const getStyle = (element, name) => globalScope.getComputedStyle(element).getPropertyValue(name);

/**
 * Returns the value of the inherited property `name` on the nearest ancestor that sets it.
 * @param {any} element
 * @param {string} name
 */
const getInheritedStyle = (element, name) =>
  getAncestorsAndSelf(element)
    .map((ancestor) => getStyle(ancestor, name))
    .find(Boolean);

/**
 * In a browser any `display` rule overrides `hidden`. Only an inline one does here, since few pages intend that.
 * @param {any} element
 */
const isDisplayNone = (element) =>
  (element.hidden && !element.style.display) ||
  (element.tagName === "DIALOG" && !element.open) ||
  getStyle(element, "display") === "none";

/** @param {any} element */
export const isLaidOut = (element) => element.isConnected && !getAncestorsAndSelf(element).some(isDisplayNone);
/** @param {any} element */
export const isVisible = (element) => isLaidOut(element) && getInheritedStyle(element, "visibility") !== "hidden";
/** @param {any} element */
export const isClickable = (element) => isVisible(element) && getInheritedStyle(element, "pointer-events") !== "none";

/** @param {any} element */
function isFullScreen(element) {
  if (element.tagName === "DIALOG") return element.open;
  if (!/fixed|absolute/.test(getStyle(element, "position"))) return false;
  const isZero = (/** @type {string} */ name) => /^0(px|%)?$/.test(getStyle(element, name));
  const spansAxis = (/** @type {string[]} */ [sizeProperty, startProperty, endProperty]) =>
    /^100(%|vw|vh)$/.test(getStyle(element, sizeProperty))
      ? isZero(startProperty) || !getStyle(element, startProperty)
      : isZero(startProperty) && isZero(endProperty);
  const isTransparentOrMoved = isZero("opacity") || !["", "none"].includes(getStyle(element, "transform"));
  return (
    !isTransparentOrMoved &&
    (isZero("inset") || (spansAxis(["width", "left", "right"]) && spansAxis(["height", "top", "bottom"])))
  );
}

/**
 * Returns a full-screen ancestor of `controls`, such as a modal dialog.
 * @param {any[]} controls
 * @param {any[]} excludedElements Elements that the overlay must not contain.
 */
export const findOverlay = (controls, excludedElements) =>
  [...new Set(controls.flatMap(getAncestorsAndSelf))].find(
    (ancestor) => !excludedElements.some((element) => ancestor.contains(element)) && isFullScreen(ancestor),
  );
