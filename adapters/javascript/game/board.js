// Finds the nine elements of a page's board, and extracts the visual features of each.

import { hasListener, PRESS_EVENTS } from "./events.js";
import { getChildElements } from "./happy-dom-internals.js";

const NON_CELL_TAGS = ["OPTION", "BR", "SCRIPT", "LINK", "META", "STYLE", "HR"];
/** A cell is at most this many levels below the board, as in table, tbody, tr and td. */
const MAX_CELL_DEPTH = 4;

/** @param {any} element @param {any[]} elements */
export function collectElements(element, elements = []) {
  elements.push(element);
  for (const child of getChildElements(element)) collectElements(child, elements);
  return elements;
}

/** @param {any} element @returns {string[]} */
const getClassNames = (element) => element.getAttribute("class")?.match(/\S+/g) ?? [];

/**
 * Returns the groups of nine similar elements at one depth under `board` that have one, three or nine parents.
 * @param {any} board
 * @returns {any[][]}
 */
function findCellGroups(board) {
  const groups = [];
  let level = [board];
  for (let depth = 0; depth < MAX_CELL_DEPTH && level.length > 0 && level.length < 60; depth++) {
    level = level
      .flatMap((element) => getChildElements(element))
      .filter((element) => !NON_CELL_TAGS.includes(element.tagName));
    if (level.length < 9) continue;
    /** @type {Record<string, any[]>} */
    const elementsByKind = {};
    for (const element of level) {
      for (const kind of [
        element.tagName,
        `${element.tagName} ${hasListener(element, PRESS_EVENTS)}`,
        `${element.tagName} ${element.id.replace(/\d/g, "0")}#`,
        ...getClassNames(element).map((name) => `.${name}`),
      ]) {
        elementsByKind[kind] = [...(elementsByKind[kind] ?? []), element];
      }
    }
    const isGrid = (/** @type {any[]} */ cells) =>
      cells.length === 9 && [1, 3, 9].includes(new Set(cells.map((cell) => cell.parentNode)).size);
    groups.push(...Object.values(elementsByKind).filter(isGrid));
  }
  return groups;
}

/**
 * Returns the board's cells, preferring a group that has click listeners and short text.
 * @param {any} body
 * @returns {any[] | undefined}
 */
export function findCells(body) {
  const containers = collectElements(body).filter((element) => getChildElements(element).length >= 3);
  const groups = containers.reverse().flatMap(findCellGroups);
  const scoreGroup = (/** @type {any[]} */ cells) =>
    2 *
      Number(
        cells.filter((cell) => collectElements(cell).some((descendant) => hasListener(descendant, PRESS_EVENTS)))
          .length > 6,
      ) +
    Number(cells.every((cell) => cell.textContent.trim().length < 5));
  return groups.filter((cells) => scoreGroup(cells) > 0).sort((left, right) => scoreGroup(right) - scoreGroup(left))[0];
}

/**
 * Returns the element that a click on the centre of `cell` would hit.
 * @param {any} cell
 * @param {string} code The page's JavaScript.
 */
export function findClickTarget(cell, code) {
  const descendants = collectElements(cell);
  const isActive = (/** @type {any} */ descendant) =>
    hasListener(descendant, PRESS_EVENTS) || ["BUTTON", "INPUT", "A"].includes(descendant.tagName);
  const hasOwnAttributes = (/** @type {any} */ descendant) =>
    descendant.getAttributeNames().some((/** @type {string} */ name) => name !== "class" && name !== "style");
  // There is no layout, so only the code can show that a child fills the cell.
  const firstDescendant =
    /target\.parent(Node|Element)/.test(code) && !hasListener(cell, PRESS_EVENTS) ? descendants[1] : undefined;
  return descendants.findLast(isActive) ?? firstDescendant ?? descendants.find(hasOwnAttributes) ?? cell;
}

/** @param {any} cell @returns {string[]} */
export function extractFeatures(cell) {
  const text = cell.textContent.trim();
  const features = [`text:${text}`];
  for (const descendant of collectElements(cell)) {
    // Some pages have elements for both marks in every cell, and display only one.
    const label = descendant === cell ? "" : `${descendant.getAttribute("class") ?? descendant.tagName} `;
    features.push(`tag:${descendant.tagName}`);
    if (descendant.tagName === "INPUT" || descendant.tagName === "BUTTON") features.push(`value:${descendant.value}`);
    for (const name of descendant.getAttributeNames()) {
      const value = descendant.getAttribute(name);
      if (name === "class") features.push(...getClassNames(descendant).map((className) => `class:${className}`));
      else if (name === "style")
        features.push(
          ...value
            .split(";")
            .map((/** @type {string} */ declaration) => `${label}style:${declaration.trim().slice(-80)}`),
        );
      else if (name !== "id" && !name.startsWith("on")) features.push(`${label}${name}:${value.slice(-60)}`);
    }
    // An empty cell may hold a mark that its class makes invisible.
    if (text && descendant.textContent)
      for (const className of getClassNames(descendant)) features.push(`${className} text:${text}`);
    if (descendant !== cell) features.push(`classes:${descendant.getAttribute("class")}`);
    for (const { kind, appearance } of descendant.noughtsContext?.shapes.values() ?? [])
      features.push(kind, `${kind}:${appearance}`);
  }
  return features;
}
