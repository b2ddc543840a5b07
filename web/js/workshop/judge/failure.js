// Describes a failing call: its actual result, its expected result, and its first incorrect operation.

import { findUnrestoredCell, parseMove } from "./call-records.js";
import { createFullWindowArgs } from "./checks.js";
import { findFirstFault } from "./fault-localization.js";
import { createMessage, formatCall } from "./format.js";
import {
  findWinningLine,
  getBestMoves,
  getMinimaxValue,
  getMoveValue,
  getOpponent,
  getResult,
  isBoard,
  MINIMAX_CALL_COUNT,
} from "./oracle.js";
import { findMissedCutoff } from "./pruning.js";

/** @typedef {import("./checks.js").FailedCase} FailedCase */
/** @typedef {import("./program.js").Program} Program */
/** @typedef {import("./types").Message} Message */

/** @param {Program} program @param {import("./types").Termination} termination @returns {import("./types").Finding} */
export const createFinding = (program, { text, location, error }) => ({
  text: [text],
  place: program.attachSourceLine(location),
  error,
});

/**
 * @param {Program} program @param {FailedCase} failedCase
 * @param {import("./types").Fault} [knownFault] Replaces the fault that the call records show.
 */
export function explainFailure(program, failedCase, knownFault) {
  const { position, run, unmetRequirement } = failedCase;
  const { root, termination } = run;
  const searchArgs = createFullWindowArgs(position);
  const isEfficiencyFailure = unmetRequirement === "pruning" || unmetRequirement === "calls";
  const fault =
    knownFault ??
    (isEfficiencyFailure
      ? findMissedCutoff(root, searchArgs)
      : findFirstFault(root, searchArgs, unmetRequirement === "board"));
  /** @type {import("./types").Failure} */
  const failure = {
    call: {
      text: formatCall(root),
      cells: position.cells,
      marked: getMarkedCells(program.step, failedCase),
    },
    fact: termination ? createFinding(program, termination) : { text: describeResult(failedCase) },
  };
  if (fault && fault.text.length > 0) {
    const { faultyCall, text, location, isEffect } = fault;
    const call = faultyCall === root ? undefined : formatCall(faultyCall);
    failure.cause = { text, place: program.attachSourceLine(location), isEffect, call };
  }
  const faultyBoard = (fault?.faultyCall ?? root).args[0];
  const lintWarning = program.findLintWarning(isBoard(faultyBoard) && getResult(faultyBoard) === 0);
  if (lintWarning) failure.pitfall = createFinding(program, lintWarning);
  return { failure, wrongCall: fault?.callRecord };
}

/** Returns the cells that the messages refer to. @param {string} step @param {FailedCase} failedCase */
function getMarkedCells(step, { position: { cells }, run, unmetRequirement }) {
  if (run.termination) return [];
  const unrestoredCell = findUnrestoredCell(run.root);
  if (unmetRequirement === "board") return unrestoredCell ? [unrestoredCell.cell] : [];
  return step === "computerMove" ? getBestMoves(cells, "O") : (findWinningLine(cells) ?? []);
}

/** @param {FailedCase} failedCase @returns {Message[]} */
function describeResult({ position, run, unmetRequirement }) {
  const {
    name,
    step,
    notation: { formatValue },
  } = run.root.callee;
  const { cells, turn } = position;
  const [value, unrestoredCell] = [run.root.completion?.value, findUnrestoredCell(run.root)];
  if (unmetRequirement === "pruning") return [createMessage("fact.waste")];
  if (unmetRequirement === "calls")
    return [createMessage("fact.calls", { count: run.recursiveCallCount, plain: MINIMAX_CALL_COUNT })];
  if (unmetRequirement === "board" && unrestoredCell) {
    return [
      createMessage("fact.board", {
        name,
        cell: unrestoredCell.cell,
        holds: formatValue(unrestoredCell.actual),
        was: formatValue(unrestoredCell.expected),
      }),
    ];
  }
  if (step === "computerMove") return describeMove(run.root.callee, value, cells);
  const expected = step === "finalScore" ? getResult(cells) : getMinimaxValue(cells, turn);
  const facts = [
    createMessage("fact.gives", { name, gave: formatValue(value), should: formatValue(expected) }),
    explainExpectedValue(step, position),
  ];
  return value === formatValue(expected) ? [...facts, createMessage("fact.text", { gave: formatValue(value) })] : facts;
}

/** Explains why the expected value is correct. @param {string | undefined} step @param {import("./types").Position} position */
function explainExpectedValue(step, { cells, turn }) {
  const line = findWinningLine(cells);
  if (line) return createMessage("reason.line", { side: cells[line[0]], cells: line.join(", ") });
  if (getResult(cells) === 0) return createMessage("reason.tie");
  if (step === "finalScore") return createMessage("reason.goes-on");
  const value = getMinimaxValue(cells, turn);
  if (value === (turn === "O" ? -1 : 1)) return createMessage("reason.lost", { side: turn, winner: getOpponent(turn) });
  const key = value === 0 ? "reason.best-tie" : "reason.wins";
  return createMessage(key, { side: turn, cell: getBestMoves(cells, turn)[0] });
}

/** @param {import("./types").FunctionInfo} callee @param {unknown} value @param {string[]} cells */
function describeMove({ name, notation: { formatValue } }, value, cells) {
  const [bestCells, cell, actualText] = [getBestMoves(cells, "O"), parseMove(value, cells), formatValue(value)];
  const key = bestCells.length === 1 ? "fact.gives" : "fact.gives-any";
  const fact = createMessage(key, { name, gave: actualText, should: bestCells.join(", ") });
  if (cell !== undefined) {
    return [fact, createMessage(getMoveValue(cells, "O", cell) < 0 ? "reason.loses" : "reason.misses-win", { cell })];
  }
  const isTaken = typeof value === "number" && value in cells;
  return [
    fact,
    isTaken
      ? createMessage("reason.taken", { cell: actualText })
      : createMessage("reason.no-cell", { gave: actualText }),
  ];
}
