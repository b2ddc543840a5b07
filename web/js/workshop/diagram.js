// Small board diagrams whose cells are numbered as in a learner's code, and trees of them.

import { createHtml, formatClasses } from "../dom.js";
import { t } from "../language.js";

/** @typedef {import("./judge/types").CallNode} CallNode */

/** Formats `cells` in the engine's position notation. @param {string[]} cells */
export const formatPosition = (cells) =>
  cells
    .map((mark) => mark.toLowerCase() || ".")
    .join("")
    .replace(/...(?!$)/g, "$&/");

/** Returns the engine's name for the cell at `index`, such as "a3" for 0. @param {number} index */
export const getCellName = (index) => `${"abc"[index % 3]}${3 - Math.floor(index / 3)}`;

/** @param {string} name */
export const getCellIndex = (name) => "abc".indexOf(name[0]) + 3 * (3 - Number(name[1]));

/** @param {string[]} cells @param {number[]} markedCells @param {string[]} notes The labels of the empty cells. */
export function renderDiagram(cells, markedCells = [], notes = []) {
  const cellLabels = cells.map((mark, cell) => mark || [t("board.empty"), notes[cell]].join(" ").trim());
  /** @param {string} mark @param {number} cell */
  const renderCell = (mark, cell) =>
    createHtml(
      "span",
      {
        class: formatClasses({
          x: mark === "X",
          o: mark === "O",
          empty: mark === "",
          marked: markedCells.includes(cell),
        }),
      },
      createHtml("small", {}, String(cell)),
      mark || notes[cell],
    );
  const label = t("workshop.board", { cells: cellLabels.join(", ") });
  return createHtml("span", { class: "numbered", role: "img", "aria-label": label }, ...cells.map(renderCell));
}

/** @param {string} bound */
const formatBound = (bound) => bound.replace(/Infinity|math\.inf/, "∞").replace("-", "−");

/** Returns the contents of a call's card. @param {CallNode} node @param {string} resultText */
export function renderCard({ name, call, cells, played, turn, window, children }, resultText) {
  const sideLabel = turn && children.length > 0 ? `${turn}: ${turn === "O" ? "MAX" : "MIN"}` : "";
  return [
    createHtml("span", { class: "side" }, turn ? sideLabel : name),
    cells ? renderDiagram(cells, played === undefined ? [] : [played]) : createHtml("code", {}, call),
    window && createHtml("span", { class: "window" }, `α=${formatBound(window[0])} β=${formatBound(window[1])}`),
    createHtml("b", { class: "answer" }, resultText),
  ];
}

/** @param {CallNode} root @param {(node: CallNode) => HTMLElement} renderNode */
export function renderTree(root, renderNode) {
  /** @param {CallNode} node @returns {HTMLElement} */
  function renderSubtree(node) {
    const childItems = node.children.map(renderSubtree);
    if (node.isPartial)
      childItems.push(createHtml("li", {}, createHtml("span", { class: "call more" }, t("calls.more"))));
    return createHtml("li", {}, renderNode(node), childItems.length > 0 && createHtml("ul", {}, ...childItems));
  }
  return createHtml("ul", { class: "calls" }, renderSubtree(root));
}
