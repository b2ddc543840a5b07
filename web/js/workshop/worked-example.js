// Renders the worked example of each step's lesson.

import { createHtml, formatClasses } from "../dom.js";
import { t } from "../language.js";
import { buildFragment } from "../url-fragment.js";
import { course } from "./code-language.js";
import { formatPosition, renderCard, renderDiagram, renderTree } from "./diagram.js";
import { narrowWindow } from "./judge/call-records.js";
import * as oracle from "./judge/oracle.js";

/** @typedef {import("./judge/types").Step} Step */
/** @typedef {import("./judge/types").CallNode} CallNode */

/** Returns a link to the tree view with O as MAX, as in the lessons. @param {string[]} cells @param {Step} step */
export const createTreeViewUrl = (cells, step) =>
  buildFragment({
    view: "tree",
    start: formatPosition(cells),
    first: oracle.getTurn(cells).toLowerCase(),
    oMaximises: true,
    algorithm: step === "alphaBeta" ? null : "minimax",
  });

/** @param {import("./judge/call-records.js").SearchArguments} searchArgs @param {boolean} usesPruning @returns {CallNode} */
function buildSearchTree(searchArgs, usesPruning) {
  const { cells, turn } = searchArgs;
  const result = oracle.getResult(cells);
  /** @type {CallNode[]} */
  const children = [];
  const values = [];
  let currentArgs = searchArgs;
  for (const cell of result === null ? oracle.getEmptyCells(cells) : []) {
    const child = buildSearchTree(
      { ...currentArgs, cells: cells.with(cell, turn), turn: oracle.getOpponent(turn) },
      usesPruning,
    );
    if (usesPruning && currentArgs.alpha >= currentArgs.beta) {
      children.push({ ...child, played: cell, children: [], isSkipped: true });
      continue;
    }
    children.push({ ...child, played: cell });
    values.push(Number(child.value));
    currentArgs = narrowWindow(currentArgs, Number(child.value));
  }
  const value = String(result ?? oracle.selectBestValue(turn, values));
  const bounds = usesPruning ? [String(searchArgs.alpha), String(searchArgs.beta)] : undefined;
  return { name: "", call: "", cells, turn, window: bounds, value, children };
}

/** @param {Step} step */
function renderSearchExample(step) {
  const cells = oracle.parseCells(oracle.LESSON_BOARDS[step]);
  const root = buildSearchTree(
    { cells, turn: oracle.getTurn(cells), alpha: -Infinity, beta: Infinity },
    step === "alphaBeta",
  );
  /** @param {CallNode} node */
  const renderNode = (node) =>
    createHtml(
      "div",
      { class: formatClasses({ call: true, skipped: node.isSkipped }) },
      ...renderCard(node, node.isSkipped ? t("calls.skipped") : (node.value ?? "")),
    );
  return renderTree(root, renderNode);
}

function renderResultExamples() {
  const endings = { "o-wins": "XX.OOO.X.", "x-wins": "XO.OX...X", tie: "XXOOOXXOX", "in-progress": "X...O...X" };
  const cards = Object.entries(endings).map(([name, board]) => {
    const cells = oracle.parseCells(board);
    const answer = createHtml("b", { class: "answer" }, String(oracle.getResult(cells) ?? course.terms.null ?? null));
    return createHtml(
      "div",
      { class: "call" },
      t(`lesson.${name}`),
      renderDiagram(cells, oracle.findWinningLine(cells)),
      answer,
    );
  });
  return createHtml("div", { class: "endings" }, ...cards);
}

function renderMoveExample() {
  const cells = oracle.parseCells(oracle.LESSON_BOARDS.computerMove);
  const scores = cells.map((mark, cell) => (mark ? "" : `(${oracle.getMoveValue(cells, "O", cell)})`));
  return renderDiagram(cells, oracle.getBestMoves(cells, "O"), scores);
}

/** @param {Step} step */
export function renderWorkedExample(step) {
  if (step === "finalScore") return renderResultExamples();
  return step === "computerMove" ? renderMoveExample() : renderSearchExample(step);
}
