// Parses the form's draft into a search target.

import { callEngine, InputError } from "../../engine/index.js";
import { createGameRequest } from "../../url-fragment.js";
import { resolveBranching } from "../shared.js";
import { createBoardTarget, createTreeTarget, getDefaultDepth } from "./search-target.js";

/** @typedef {import("./search-target").SearchTarget} SearchTarget */
/** @typedef {import("./state").Draft} Draft */

const MARKS_ONLY_PATTERN = /^[xo./\s]+$/i;
/** Matches a tree of scores. A numeric board has no number above 2, unless it numbers its cells. */
const SCORE_TREE_PATTERN = /^[^/]*[[({].*([3-9]|\d\d|chance)/is;
/** Matches a flat list of scores. */
const SCORE_LIST_PATTERN = /^(?=.*([3-9]|\d\d))[-−+\d.,;\s]+$/s;

/**
 * Keeps the options of `previousTarget`. Text that is valid only as the other kind is parsed as that kind.
 * @param {Draft} draft
 * @param {SearchTarget} previousTarget
 * @param {AbortSignal} signal
 */
export async function parseDraft(draft, previousTarget, signal) {
  const parseAsTree = async () =>
    createTreeTarget(
      draft.text,
      await resolveBranching(draft.text, draft.branching, signal),
      previousTarget.problem.options,
    );
  if (draft.kind === "tree" && !MARKS_ONLY_PATTERN.test(draft.text)) return parseAsTree();
  try {
    return deriveBoardTarget(previousTarget, await parseBoard(draft, previousTarget, signal));
  } catch (error) {
    const hasScores = SCORE_TREE_PATTERN.test(draft.text) || SCORE_LIST_PATTERN.test(draft.text);
    if (error instanceof InputError && hasScores) return parseAsTree();
    throw error;
  }
}

/**
 * Keeps the previous game's `k` if the board size is unchanged.
 * @param {Draft} draft
 * @param {SearchTarget} previousTarget
 * @param {AbortSignal} signal
 */
async function parseBoard({ text, turn }, previousTarget, signal) {
  const game = { start: text, first: turn };
  try {
    if (previousTarget.game)
      return await callEngine(
        "game",
        { game: { ...game, rules: createGameRequest(previousTarget.game).rules } },
        signal,
      );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return callEngine("game", { game }, signal);
}

/**
 * Returns a target for `game` with the previous options. A depth limit is kept only if the user set it and the rules
 * are unchanged.
 * @param {SearchTarget} previousTarget
 * @param {import("../../types").GameState} game
 */
export function deriveBoardTarget(previousTarget, game) {
  const { options } = previousTarget.problem;
  const isSameGame =
    previousTarget.game && createGameRequest(previousTarget.game).rules === createGameRequest(game).rules;
  const hasCustomDepth =
    previousTarget.game && options.depth !== undefined && options.depth !== getDefaultDepth(previousTarget.game);
  return createBoardTarget(game, {
    ...options,
    depth: isSameGame && hasCustomDepth ? options.depth : getDefaultDepth(game),
  });
}
