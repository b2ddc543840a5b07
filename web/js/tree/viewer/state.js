// The tree view's state. Only `actions.js` changes it.

import { isPruning } from "../shared.js";
import { countMarks } from "./search-target.js";

/** @typedef {import("./search-target").SearchTarget} SearchTarget */

/**
 * The current step of a search, and its fold state. This is the stored format.
 * @typedef {object} Cursor
 * @property {number} step
 * @property {boolean} [unfolded] Unfolds or folds all nodes. If omitted, the engine decides by the tree's size.
 * @property {Record<string, boolean>} open By node id, whether the user has unfolded or folded that node.
 */

/**
 * The values in the form, whether or not they have been applied. This is the stored format.
 * @typedef {object} Draft
 * @property {string} kind `board` or `tree`.
 * @property {string} text
 * @property {string} branching
 * @property {string} turn The side to move, for a board whose marks do not determine it.
 */

export const state = {
  /** Changes only after the engine has accepted the new target. @type {SearchTarget} */
  target: { problem: { options: {} } },
  /** The requested cursor. @type {Cursor} */
  cursor: { step: 0, open: {} },
  /**
   * The engine's latest response, which may lag behind `cursor`. It is `undefined` while another URL loads.
   * @type {import("../../types").TreeView | undefined}
   */
  view: undefined,
  /** The number of nodes that each search variant visits for `target`. @type {[string, number | null][]} */
  nodeCounts: [],
  /** @type {Draft} */
  draft: { kind: "board", text: "", branching: "", turn: "x" },
  /** The error that rejected the last change. @type {import("../shared").FormError | undefined} */
  formError: undefined,
  isPlaying: false,
};

/**
 * Returns the form values for a target.
 * @param {SearchTarget} target
 * @param {string} turn Used unless both sides have equally many marks in an unfinished game.
 * @returns {Draft}
 */
export function createDraft({ problem, game }, turn) {
  if (!game) return { kind: "tree", text: problem.tree ?? "", branching: String(problem.branching ?? ""), turn };
  const hasEqualMarkCounts = countMarks(game, "x") === countMarks(game, "o") && !game.result;
  return { kind: "board", text: game.position, branching: "", turn: hasEqualMarkCounts ? game.turn : turn };
}

export const isTextEdited = () => state.draft.text !== createDraft(state.target, "x").text;

export const usesPruning = () => isPruning(state.target.problem.options);
