// Finds and activates a page's clickable controls, other than the board.
import { collectElements } from "./board.js";
import { hasListener, PRESS_EVENTS, simulateClick } from "./events.js";
import { globalScope } from "./globals.js";
import { getAncestorsAndSelf, isClickable } from "./visibility.js";

const MAX_CONTROL_COUNT = 24;
/** Controls that select a larger board are skipped, since a full search of it would not terminate. */
const LARGER_BOARD_LABEL = /\b([4-9]|\d\d) ?[x×] ?\1\b/i;
/** A match only adds a candidate control or withholds a verdict. The strongest level is determined by play. */
const HARD_LEVEL_LABEL =
  /(?<![a-z])(hard|imposs?ib|impossív|unbeat|invincib|expert|master|insane|difficult|dif[ií]cil|difficile|imbat|schwer|zor)|困难|困難|сложн/i;
const BOARD_SIZE_NAME = /size|dimen|rows|col(s|umn)|taille|taman|tamañ/i;

/** Returns the elements whose clicks jQuery handles by delegation on one of `containers`. @param {any[]} containers */
function findDelegatedTargets(containers) {
  const handlers = containers.flatMap((container) => globalScope.jQuery?._data?.(container, "events")?.click ?? []);
  return handlers.filter(({ selector }) => selector).flatMap(({ selector }) => [...globalScope.jQuery(selector)]);
}

/** @param {any} element */
function getLabel(element) {
  const label = element.labels?.[0]?.textContent ?? (element.type === "range" ? element.max : element.textContent);
  const candidateLabels = [
    label,
    element.value,
    element.getAttribute("aria-label"),
    element.title,
    (element.querySelector("img") ?? element).alt,
    element.id,
    element.getAttribute("class"),
    element.firstElementChild?.getAttribute("class"),
    element.tagName,
  ];
  return String(candidateLabels.find((name) => String(name ?? "").trim()))
    .trim()
    .replace(/\s+/g, " ")
    .slice(0, 40);
}

/** @param {any} element */
function isLevelControl(element) {
  const text = element.textContent.trim();
  return (
    text.length < 25 &&
    !/^H\d$/.test(element.tagName) &&
    HARD_LEVEL_LABEL.test(`${text} ${element.id} ${element.value}`)
  );
}

/**
 * Returns the clickable controls with their indices in document order, and the labels of unreachable level controls.
 * @param {any} document
 * @param {any[]} cells
 */
export function findControls(document, cells) {
  const elements = collectElements(document.body);
  const delegatedTargets = findDelegatedTargets([document, ...elements]);
  const isOutsideBoard = (/** @type {any} */ element) =>
    !cells.some((cell) => cell.contains(element) || element.contains(cell));
  const hasGlobalClickListener =
    [document, document.body].some((container) => hasListener(container, ["click"])) && !globalScope.p5;
  const isControl = (/** @type {any} */ element) => {
    if (element.tagName === "OPTION") return !element.selected;
    if (/range|number/.test(element.type)) return !BOARD_SIZE_NAME.test(element.id + element.name);
    if (element.tagName === "INPUT")
      return /button|submit|reset|image|checkbox/.test(element.type) || (element.type === "radio" && !element.checked);
    if (element.tagName === "BUTTON" || element.getAttribute("role") === "button" || delegatedTargets.includes(element))
      return true;
    if (["SELECT", "CANVAS", "BODY"].includes(element.tagName)) return false;
    if (hasGlobalClickListener && Object.keys(element.dataset ?? {}).length > 0 && element.tagName !== "SCRIPT")
      return true;
    if (
      isLevelControl(element) &&
      getAncestorsAndSelf(element).some((container) => hasListener(container, PRESS_EVENTS))
    )
      return true;
    // A row of choices often shares one listener on its parent.
    const isRow = (/** @type {any} */ row) =>
      row.children.length > 1 && row.tagName !== "BUTTON" && isOutsideBoard(row);
    const isChoice = isRow(element.parentNode) && hasListener(element.parentNode, PRESS_EVENTS);
    return (
      isChoice ||
      hasListener(element, PRESS_EVENTS) ||
      /^javascript:|^[^:]*\.html?\b/i.test(element.getAttribute("href"))
    );
  };
  const canBeClicked = (/** @type {any} */ element) => {
    const clickTargets =
      element.tagName === "OPTION" ? [element.closest("select")] : [element, ...(element.labels ?? [])];
    return (
      !element.disabled &&
      clickTargets.some((clickTarget) => clickTarget && !clickTarget.disabled && isClickable(clickTarget))
    );
  };
  // A page may start its game on a click anywhere.
  const isStartTarget = (/** @type {any} */ element) =>
    element === document.body &&
    hasGlobalClickListener &&
    !cells.some(isClickable) &&
    !document.querySelector("canvas");
  const candidates = elements.filter(
    (element) =>
      (isStartTarget(element) || (isControl(element) && isOutsideBoard(element))) &&
      !LARGER_BOARD_LABEL.test(getLabel(element)),
  );
  const clickableControls = candidates.filter(canBeClicked).slice(0, MAX_CONTROL_COUNT);
  return {
    controls: clickableControls.map((element) => ({
      elementIndex: elements.indexOf(element),
      label: getLabel(element),
    })),
    hiddenLevels: candidates
      .filter((element) => !clickableControls.includes(element) && isLevelControl(element))
      .map(getLabel),
  };
}

/** Sets `value` past the instance's setter, with which React would not detect a change. @param {any} field @param {string} value */
export const setFieldValue = (field, value) => Reflect.set(Object.getPrototypeOf(field), "value", value, field);

/** Selects an option, sets a numeric input to its maximum, or clicks any other element. @param {any} element */
export function activateControl(element) {
  const isOption = element.tagName === "OPTION";
  if (!isOption && !/range|number/.test(element.type)) return simulateClick(element);
  const field = isOption ? element.closest("select") : element;
  const value = isOption ? element.value : element.max || (element.type === "range" ? "100" : "9");
  setFieldValue(field, value);
  for (const type of ["input", "change"]) field.dispatchEvent(new globalScope.Event(type, { bubbles: true }));
}
