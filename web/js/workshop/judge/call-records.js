// Queries on one recorded call.

import { getBestMoves, getEmptyCells, getMinimaxValue, getResult, getTurn, isBoard } from "./oracle.js";

/** @typedef {import("./types").CallRecord} CallRecord */
/**
 * The position and window of a call. A function without a window gets the full one.
 * @typedef {{cells: string[], turn: string, alpha: number, beta: number}} SearchArguments
 */

/** Limits comparisons, since an out-of-range index can make an array arbitrarily long. */
const MAX_BOARD_LENGTH = 100;

/** @param {CallRecord} callRecord */
export const isSearch = ({ callee }) => callee.step === "score" || callee.step === "alphaBeta";

/** @param {CallRecord} callRecord */
export const isStepFunction = ({ callee }) => callee.step !== undefined;

/**
 * Returns the calls of step functions that a call made, directly or through helper functions.
 * @param {CallRecord} callRecord
 * @returns {CallRecord[]}
 */
export const getStepCalls = ({ children }) =>
  children.every(isStepFunction)
    ? children
    : children.flatMap((child) => (isStepFunction(child) ? child : getStepCalls(child)));

/**
 * Returns undefined if the first argument is not a valid board.
 * @param {CallRecord} callRecord
 * @returns {SearchArguments | undefined}
 */
export function getSearchArguments({ callee, args }) {
  const [cells, turn, alpha, beta] = args;
  if (!isBoard(cells)) return undefined;
  const getBound = (/** @type {unknown} */ argument, /** @type {number} */ defaultBound) =>
    callee.step === "alphaBeta" && typeof argument === "number" ? argument : defaultBound;
  return {
    cells,
    turn: turn === "X" || turn === "O" ? turn : getTurn(cells),
    alpha: getBound(alpha, -Infinity),
    beta: getBound(beta, Infinity),
  };
}

/**
 * Returns the empty cell that `value` denotes, if any. Strings are accepted, since `for…in` yields them.
 * @param {unknown} value
 * @param {string[]} cells
 */
export const parseMove = (value, cells) => getEmptyCells(cells).find((cell) => value === cell || value === `${cell}`);

/**
 * A search may score a faster win higher, so only the sign must match. A value outside the window need only be a
 * valid bound.
 * @param {unknown} value
 * @param {SearchArguments} searchArgs
 */
export function isCorrectScore(value, { cells, turn, alpha, beta }) {
  if (typeof value !== "number" || !Number.isFinite(value)) return false;
  const exactValue = getMinimaxValue(cells, turn);
  const isFailLow = value <= alpha && exactValue <= Math.sign(alpha);
  const isFailHigh = value >= beta && exactValue >= Math.sign(beta);
  return Math.sign(value) === exactValue || isFailLow || isFailHigh;
}

/** @param {CallRecord} callRecord @param {SearchArguments} searchArgs */
export function isCorrectResult({ callee, completion }, searchArgs) {
  if (!completion) return false;
  if (callee.step === "finalScore") return completion.value === getResult(searchArgs.cells);
  if (callee.step !== "computerMove") return isCorrectScore(completion.value, searchArgs);
  return getBestMoves(searchArgs.cells, "O").includes(parseMove(completion.value, searchArgs.cells) ?? -1);
}

/** @param {unknown[]} before @param {unknown[]} after */
export function findChangedCells(before, after) {
  const changedCells = [];
  const length = Math.min(Math.max(before.length, after.length), MAX_BOARD_LENGTH);
  for (let cell = 0; cell < length; cell++) if (before[cell] !== after[cell]) changedCells.push(cell);
  return changedCells;
}

/**
 * Returns the first cell that a call modified and did not restore, with its expected and actual contents.
 * @param {CallRecord} callRecord
 */
export function findUnrestoredCell({ args: [before], completion }) {
  if (!Array.isArray(before) || !Array.isArray(completion?.board)) return undefined;
  const [cell] = findChangedCells(before, completion.board);
  return cell === undefined ? undefined : { cell, expected: before[cell], actual: completion.board[cell] };
}

/**
 * Returns `searchArgs` with the window updated for a move that scored `value`.
 * @param {SearchArguments} searchArgs
 * @param {unknown} value
 * @returns {SearchArguments}
 */
export function narrowWindow(searchArgs, value) {
  if (typeof value !== "number") return searchArgs;
  const { turn, alpha, beta } = searchArgs;
  return turn === "O"
    ? { ...searchArgs, alpha: Math.max(alpha, value) }
    : { ...searchArgs, beta: Math.min(beta, value) };
}
