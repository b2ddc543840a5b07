// The named checks of each step, in order of difficulty, and the loop that runs them.

import { findUnrestoredCell, isCorrectResult, parseMove } from "./call-records.js";
import * as oracle from "./oracle.js";
import { findMissedCutoff } from "./pruning.js";

/** @typedef {import("./types").Position} Position */
/** @typedef {import("./types").Run} Run */
/** @typedef {"answer" | "legal" | "board" | "pruning" | "calls"} Requirement */

/**
 * @typedef {object} Check
 * @property {string} name
 * @property {(position: Position) => boolean} appliesTo
 * @property {Requirement[]} requirements
 */

/** @typedef {{position: Position, run: Run, unmetRequirement: Requirement}} FailedCase */

const MAX_ENDGAME_EMPTY_CELLS = 4;

/** @param {Position} position */
export const createFullWindowArgs = ({ cells, turn }) => ({ cells, turn, alpha: -Infinity, beta: Infinity });

/** @type {Record<Requirement, (run: Run, position: Position) => boolean>} */
const REQUIREMENT_TESTS = {
  answer: ({ root }, position) => isCorrectResult(root, createFullWindowArgs(position)),
  legal: ({ root }, { cells }) => parseMove(root.completion?.value, cells) !== undefined,
  board: ({ root }) => root.completion !== undefined && !findUnrestoredCell(root),
  pruning: ({ root }, position) => !findMissedCutoff(root, createFullWindowArgs(position)),
  // This bounds a search whose calls cannot be analyzed, as when a helper function makes them.
  calls: (run, { emptyCellCount }) => emptyCellCount < 9 || run.recursiveCallCount < oracle.MINIMAX_CALL_COUNT / 4,
};

/** @param {Check} check @param {Run} run @param {Position} position */
export const findUnmetRequirement = ({ requirements }, run, position) =>
  requirements.find((requirement) => !REQUIREMENT_TESTS[requirement](run, position));

/** @param {string} name @param {Check["appliesTo"]} appliesTo @param {Requirement[]} requirements @returns {Check} */
const createCheck = (name, appliesTo, requirements = ["answer"]) => ({ name, appliesTo, requirements });

const isOver = (/** @type {Position} */ { result }) => result !== null;
const matchEmptyCounts = (/** @type {number[]} */ counts) => (/** @type {Position} */ position) =>
  counts.includes(position.emptyCellCount) && !isOver(position);
const matchWinOn = (/** @type {number[][]} */ lines) => (/** @type {Position} */ position) =>
  position.emptyCellCount > 0 && isOver(position) && oracle.findWinningLine(position.cells, lines) !== undefined;
const matchFullBoard = (/** @type {boolean} */ isTie) => (/** @type {Position} */ position) =>
  position.emptyCellCount === 0 && isTie === (position.result === 0);
const isTurnOfO = (/** @type {Position} */ position) => position.turn === "O" && !isOver(position);
const isEndgameForO = (/** @type {Position} */ position) =>
  position.emptyCellCount <= MAX_ENDGAME_EMPTY_CELLS && isTurnOfO(position);
const hasImmediateWin = (/** @type {Position} */ { cells }, /** @type {string} */ side) =>
  oracle.getEmptyCells(cells).some((cell) => oracle.findWinningLine(cells.with(cell, side)));
const mustBlock = (/** @type {Position} */ position) =>
  hasImmediateWin(position, "X") && !hasImmediateWin(position, "O") && oracle.getMinimaxValue(position.cells, "O") >= 0;
/** Pruning is tested on one in this many positions, by their number of empty cells. Each includes its subtree. */
const PRUNING_SAMPLE_INTERVALS = new Map([
  [2, 1],
  [3, 5],
  [4, 17],
  [5, 29],
  [6, 61],
  [9, 1],
]);
const isPruningSample = (/** @type {Position} */ position) =>
  !isOver(position) &&
  oracle.encodeBoard(position.cells) % (PRUNING_SAMPLE_INTERVALS.get(position.emptyCellCount) ?? 0) === 0;
const matchAll = () => true;

const SEARCH_CHECKS = [
  createCheck("over", isOver),
  createCheck("one-left", matchEmptyCounts([1])),
  createCheck("undo", matchEmptyCounts([1, 2, 3]), ["board"]),
  createCheck("highest", matchEmptyCounts([2])),
  createCheck("lowest", matchEmptyCounts([3])),
  createCheck("every", matchAll, ["answer", "board"]),
];

/** @type {Record<import("./types").Step, Check[]>} */
export const CHECKS = {
  finalScore: [
    createCheck("goes-on", (position) => !isOver(position)),
    createCheck("row", matchWinOn(oracle.ROWS)),
    createCheck("column", matchWinOn(oracle.COLUMNS)),
    createCheck("diagonal", matchWinOn(oracle.DIAGONALS)),
    createCheck("tie", matchFullBoard(true)),
    createCheck("last-move", matchFullBoard(false)),
    createCheck("untouched", matchAll, ["board"]),
  ],
  score: SEARCH_CHECKS,
  computerMove: [
    createCheck("legal", isEndgameForO, ["legal"]),
    createCheck("undo", isEndgameForO, ["board"]),
    createCheck("wins", (position) => isEndgameForO(position) && hasImmediateWin(position, "O")),
    createCheck("blocks", (position) => isEndgameForO(position) && mustBlock(position)),
    createCheck("best", isTurnOfO, ["answer", "board"]),
  ],
  alphaBeta: [...SEARCH_CHECKS, createCheck("prunes", isPruningSample, ["answer", "pruning", "calls"])],
};

/**
 * Returns the simplest failing position of each check that fails. Each position is run once for all checks.
 *
 * In a large position, a repeated nested search returns its cached result. That is sound for deterministic code with
 * no state between calls, so the language sets a separate threshold for other code. A failure is confirmed by a
 * full run.
 * @param {import("./program.js").Program} program
 * @param {Check[]} checks
 */
export function runChecks(program, checks, { stopsAtFirstFailure = false } = {}) {
  /** @type {Map<Check, FailedCase>} */
  const failedCases = new Map();
  const isSearch = program.step !== "finalScore";
  const maxUncachedEmptyCells = program.language.maxUncachedEmptyCells[program.isPure ? "pure" : "impure"];
  for (const position of isSearch ? oracle.getAllPositions().toReversed() : oracle.getAllPositions()) {
    const pendingChecks = checks.filter((check) => !failedCases.has(check) && check.appliesTo(position));
    if (pendingChecks.length === 0) continue;
    const hasFailure = (/** @type {Run} */ run) =>
      pendingChecks.some((check) => findUnmetRequirement(check, run, position));
    const checksPruning = pendingChecks.some(({ requirements }) => requirements.includes("pruning"));
    const isLarge = isSearch && position.emptyCellCount > maxUncachedEmptyCells;
    const quickMode = checksPruning ? "searches" : isLarge ? "cached" : undefined;
    const quickRun = quickMode && program.run(position, { mode: quickMode, needsRecords: () => checksPruning });
    if (quickRun && !hasFailure(quickRun)) continue;
    const fullRun = program.run(position, { needsRecords: (run) => checksPruning || hasFailure(run) });
    // Random code may not repeat its failure.
    const run = quickRun && program.usesRandom && !hasFailure(fullRun) ? quickRun : fullRun;
    for (const check of pendingChecks) {
      const unmetRequirement = findUnmetRequirement(check, run, position);
      if (unmetRequirement) failedCases.set(check, { position, run, unmetRequirement });
    }
    if (stopsAtFirstFailure && failedCases.size > 0) break;
  }
  return failedCases;
}
