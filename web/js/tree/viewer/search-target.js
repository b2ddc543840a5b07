// The search target (a board or tree with its search options), and its conversion to and from URL fields.

import { callEngine } from "../../engine/index.js";
import {
  createGameRequest,
  GAME_FIELDS,
  getEnumField,
  getGameFields,
  getIntegerField,
  parseGameRequest,
  validateFields,
} from "../../url-fragment.js";
import { ALGORITHMS } from "../shared.js";

/** @typedef {import("../../types").GameState} Game */
/** @typedef {import("../../types").Options} Options */
/**
 * The engine's `problem`, and for a board also its parsed game.
 * @typedef {{problem: import("../../types").ProblemRequest, game?: Game}} SearchTarget
 */

/** Three empty cells: one move draws, one loses and one wins. */
export const DEFAULT_BOARD = "xxo/ox./..o";
export const DEFAULT_TREE = "[[3,12,8],[2,4,6],[14,5,2]]";

const COMMON_FLAGS = ["strict", "failHard", "freshWindow"];
const BOARD_FLAGS = ["oMaximises", "fastWins", "symmetry", "remember"];
export const BOOLEAN_OPTIONS = [...COMMON_FLAGS, ...BOARD_FLAGS, "minRoot"];
/** The allowed values of each enum option. The first is the default when the URL omits the field. */
export const ENUM_OPTIONS = {
  algorithm: ALGORITHMS,
  order: ["natural", "right-to-left", "best-first", "worst-first"],
  evaluation: ["open-lines", "textbook"],
};
const URL_FIELDS = [
  ...GAME_FIELDS,
  ...BOOLEAN_OPTIONS,
  ...Object.keys(ENUM_OPTIONS),
  "played",
  "tree",
  "branching",
  "depth",
];
/** The value of `depth` that disables the default depth limit. */
const UNLIMITED_DEPTH = "all";

/** @param {Game} game @param {string} mark */
export const countMarks = (game, mark) => game.position.split(mark).length - 1;

/** Returns the default depth limit, or `undefined` if `game` is small enough for a full search. @param {Game} game */
export function getDefaultDepth(game) {
  const emptyCount = countMarks(game, ".");
  if (emptyCount <= 9) return undefined;
  return emptyCount > 25 ? 2 : 4;
}

/** @param {string} tree @param {number | undefined} branching @param {Options} options @returns {SearchTarget} */
export function createTreeTarget(tree, branching, options) {
  const boardOptionNames = [...BOARD_FLAGS, "depth", "evaluation"];
  const treeOptionEntries = Object.entries(options).filter(([name]) => !boardOptionNames.includes(name));
  return { problem: { tree, branching, options: Object.fromEntries(treeOptionEntries) } };
}

/** @param {Game} game @param {Options} options @param {string} [played] @returns {SearchTarget} */
export function createBoardTarget(game, options, played) {
  const evaluation = game.rules.k === 3 ? options.evaluation : undefined;
  return {
    game,
    problem: { game: createGameRequest(game), played, options: { ...options, minRoot: false, evaluation } },
  };
}

/** @param {URLSearchParams} params @param {AbortSignal} signal @returns {Promise<SearchTarget>} */
export async function parseTarget(params, signal) {
  validateFields(params, URL_FIELDS);
  if ([...params.keys()].every((name) => name === "view")) {
    return createBoardTarget(await callEngine("game", { game: { start: DEFAULT_BOARD } }, signal), {
      algorithm: "minimax",
    });
  }
  /** @type {Options} */
  const options = Object.fromEntries([
    ...BOOLEAN_OPTIONS.map((name) => [name, params.has(name)]),
    ...Object.entries(ENUM_OPTIONS).map(([name, allowedValues]) => [name, getEnumField(params, name, allowedValues)]),
  ]);
  const played = params.get("played") ?? undefined;
  if (!played && !GAME_FIELDS.some((name) => params.has(name))) {
    return createTreeTarget(params.get("tree") ?? DEFAULT_TREE, getIntegerField(params, "branching"), options);
  }
  const game = await callEngine("game", { game: parseGameRequest(params) }, signal);
  if (params.get("depth") !== UNLIMITED_DEPTH)
    options.depth = getIntegerField(params, "depth") ?? getDefaultDepth(game);
  // A played move is explained with plain minimax if that search is small enough to record.
  const isSmallEnoughForMinimax = countMarks(game, ".") < 9 || game.cells.length === 9;
  if (played && isSmallEnoughForMinimax && !params.has("algorithm")) options.algorithm = "minimax";
  return createBoardTarget(game, options, played);
}

/**
 * Returns the URL fields of the board or tree, without the options.
 * @param {SearchTarget} target
 * @returns {import("../../url-fragment").Fields}
 */
export function getProblemFields({ problem: { game, played, tree, branching } }) {
  return { view: "tree", ...getGameFields(game ?? {}), played, tree, branching };
}

/** @param {SearchTarget} target @returns {import("../../url-fragment").Fields} */
export function getUrlFields(target) {
  const { options, played } = target.problem;
  const defaultValues = Object.values(ENUM_OPTIONS).map(([defaultValue]) => defaultValue);
  const fields = Object.fromEntries(
    Object.entries(options).filter(([, value]) => !defaultValues.includes(String(value))),
  );
  if (played) fields.algorithm = options.algorithm ?? "alpha-beta";
  const disablesDefaultLimit = target.game && getDefaultDepth(target.game) && options.depth === undefined;
  return { ...getProblemFields(target), ...fields, ...(disablesDefaultLimit && { depth: UNLIMITED_DEPTH }) };
}
