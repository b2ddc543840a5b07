// Finds the first incorrect operation in a failing call. Every message states only what the call records show.

import * as callRecords from "./call-records.js";
import { createMessage } from "./format.js";
import { getEmptyCells, getMinimaxValue, getMoveValue, getOpponent, getResult, selectBestValue } from "./oracle.js";

/** @typedef {import("./types").CallRecord} CallRecord */
/** @typedef {import("./types").Fault} Fault */
/** @typedef {import("./types").FunctionInfo} FunctionInfo */
/** @typedef {import("./types").Message} Message */
/** @typedef {import("./call-records.js").SearchArguments} SearchArguments */
/** @typedef {{cell: number, value: number}} SearchedMove */

/** The message keys of faults in selecting the best value. */
const SELECTION_FAULT_KEYS = ["wrong.highest", "wrong.lowest", "wrong.choice"];
const UNSEARCHED_MOVE_KEYS = ["wrong.no-tries", "wrong.untried"];

/**
 * Returns undefined if the records do not show the fault, as when a helper function does the search.
 * @param {CallRecord} callRecord @param {SearchArguments} searchArgs
 * @param {boolean} prefersBoardFault Which fault to report if a call both modifies the board and returns a wrong value.
 * @returns {Fault | undefined}
 */
export function findFirstFault(callRecord, searchArgs, prefersBoardFault) {
  /** @type {SearchedMove[]} */
  const searchedMoves = [];
  let currentArgs = searchArgs;
  let areAllMovesKnown = !callRecord.isPartial && !hasHelperSearch(callRecord);
  for (const child of callRecord.callee.step === "finalScore" ? [] : callRecords.getStepCalls(callRecord)) {
    if (!child.callee.parameters) return undefined;
    const childArgs = callRecords.getSearchArguments(child);
    const isDelegation =
      child.completion && childArgs?.turn === searchArgs.turn && String(childArgs.cells) === String(searchArgs.cells);
    const isMoveSearch = callRecords.isSearch(child) && !isDelegation;
    const fault = isMoveSearch
      ? checkMoveSearch(callRecord, child, currentArgs, searchedMoves)
      : checkCallArguments(child);
    // A message about a cell refers to the line that wrote the cell.
    const location = child.writeLocations?.[Number(fault?.args?.cell)] ?? child.callSite;
    if (fault) return { callRecord: child, faultyCall: callRecord, text: [fault], location };
    if (!childArgs) return undefined;
    if (!callRecords.isCorrectResult(child, childArgs) || callRecords.findUnrestoredCell(child))
      return findFirstFault(child, childArgs, prefersBoardFault);
    areAllMovesKnown &&= isMoveSearch || !callRecords.isSearch(child);
    if (!isMoveSearch) continue;
    const value = Number(child.completion?.value);
    searchedMoves.push({ cell: callRecords.findChangedCells(searchArgs.cells, childArgs.cells)[0], value });
    currentArgs = callRecords.narrowWindow(currentArgs, value);
  }
  if (!callRecord.completion) return { callRecord, faultyCall: callRecord, text: [] };
  const isBoardFault =
    callRecords.findUnrestoredCell(callRecord) &&
    (prefersBoardFault || callRecords.isCorrectResult(callRecord, searchArgs));
  if (isBoardFault) return describeUnrestoredCell(callRecord, searchArgs);
  const text = describeWrongResult(callRecord, searchArgs, areAllMovesKnown ? searchedMoves : undefined);
  if (text.length === 0) return undefined;
  const { origin, location, hasReturn, value } = callRecord.completion;
  if (callRecord.loopLocation && text.some(({ key }) => UNSEARCHED_MOVE_KEYS.includes(key))) {
    text.push(createMessage("wrong.loop"));
    return { callRecord, faultyCall: callRecord, text, location: callRecord.loopLocation, isEffect: true };
  }
  if (!origin || !text.some(({ key }) => SELECTION_FAULT_KEYS.includes(key)))
    return { callRecord, faultyCall: callRecord, text, location, isEffect: hasReturn };
  text.push(createMessage("wrong.origin", { name: origin.name, gave: callRecord.callee.notation.formatValue(value) }));
  return { callRecord, faultyCall: callRecord, text, location: origin.location, isEffect: true };
}

/** @param {CallRecord} callRecord @param {SearchArguments} searchArgs @returns {Fault} */
function describeUnrestoredCell(callRecord, { cells }) {
  const [{ callee, completion }, { cell = 0, actual, expected } = {}] = [
    callRecord,
    callRecords.findUnrestoredCell(callRecord),
  ];
  const writeLocation = completion?.writeLocations?.[cell];
  const text = [
    createMessage(writeLocation ? "wrong.kept" : "wrong.left", {
      name: callee.name,
      cell,
      holds: callee.notation.formatValue(actual),
      was: callee.notation.formatValue(expected),
    }),
  ];
  const isUndone = (/** @type {CallRecord} */ child) => child.writeLocations?.[cell] !== writeLocation;
  const playsReturnedMove =
    callee.step === "computerMove" && actual === "O" && cell === callRecords.parseMove(completion?.value, cells);
  if (playsReturnedMove && callRecords.getStepCalls(callRecord).every(isUndone))
    text.push(createMessage("wrong.makes-move"));
  return {
    callRecord,
    faultyCall: callRecord,
    text,
    location: writeLocation ?? completion?.location,
    isEffect: !writeLocation,
  };
}

/** @param {CallRecord} callRecord @returns {boolean} */
const hasHelperSearch = (callRecord) =>
  callRecord.children.some(
    (child) => !callRecords.isStepFunction(child) && (child.callee.isRecursive || hasHelperSearch(child)),
  );

/** @param {CallRecord} child */
function checkCallArguments({ callee, args }) {
  if (callee.step === "computerMove") return createMessage("wrong.asks-move");
  if (Array.isArray(args[0]) || args.length === 0) return undefined;
  return createMessage("wrong.no-board", { callee: callee.name, given: callee.notation.formatValue(args[0]) });
}

/**
 * Returns the fault, if any, in the arguments of `child`, a call that should search one move.
 * @param {CallRecord} callRecord
 * @param {CallRecord} child
 * @param {SearchArguments} currentArgs
 * @param {SearchedMove[]} searchedMoves
 */
function checkMoveSearch(callRecord, child, currentArgs, searchedMoves) {
  const [{ name: calleeName, notation }, [board, nextTurn]] = [child.callee, child.args];
  if (!Array.isArray(board)) return checkCallArguments(child);
  if (getResult(currentArgs.cells) !== null)
    return createMessage("wrong.plays-on", { name: callRecord.callee.name, callee: calleeName });
  const fault = checkMove(board, currentArgs, searchedMoves, child.callee);
  if (fault) return fault;
  const expectedTurn = getOpponent(currentArgs.turn);
  if (child.args.length > 1 && nextTurn !== expectedTurn) {
    return createMessage("wrong.turn", {
      callee: calleeName,
      side: currentArgs.turn,
      given: notation.formatValue(nextTurn),
      should: notation.formatValue(expectedTurn),
    });
  }
  const childArgs = callRecords.getSearchArguments(child);
  const { alpha, beta } = currentArgs;
  if (
    !childArgs ||
    !child.completion ||
    callRecords.isCorrectScore(child.completion.value, { ...childArgs, alpha, beta })
  )
    return undefined;
  // The returned value is unusable. That is the caller's fault only if it passed missing or incorrect arguments.
  const missingParameter = child.callee.parameters?.find((_, index) => child.args[index] === undefined);
  if (missingParameter) return createMessage("wrong.absent", { callee: calleeName, parameter: missingParameter });
  const isNarrower = !(Number(child.args[2]) <= alpha && Number(child.args[3]) >= beta);
  if (
    child.callee.step !== "alphaBeta" ||
    !isNarrower ||
    !(childArgs.alpha >= childArgs.beta || callRecords.isCorrectResult(child, childArgs))
  ) {
    return undefined;
  }
  return describeWrongWindow(child, currentArgs);
}

/** @param {CallRecord} child @param {SearchArguments} currentArgs */
export function describeWrongWindow(child, currentArgs) {
  const [givenAlpha, givenBeta] = [2, 3].map((index) => child.callee.notation.formatValue(child.args[index]));
  return createMessage("wrong.window", { givenAlpha, givenBeta, ...formatWindow(child, currentArgs) });
}

/** @param {CallRecord} callRecord @param {SearchArguments} searchArgs */
export const formatWindow = ({ callee: { notation } }, { alpha, beta }) => ({
  alpha: notation.formatValue(alpha),
  beta: notation.formatValue(beta),
});

/** @param {unknown[]} board @param {SearchArguments} searchArgs @param {SearchedMove[]} searchedMoves @param {FunctionInfo} callee */
function checkMove(board, { cells, turn }, searchedMoves, { name: calleeName, notation: { formatValue } }) {
  const changedCells = callRecords.findChangedCells(cells, board);
  if (changedCells.length === 0) return createMessage("wrong.no-move", { callee: calleeName });
  const unrestoredMove = searchedMoves.find(({ cell }) => changedCells.includes(cell));
  if (unrestoredMove && (changedCells.length > 1 || board[unrestoredMove.cell] !== turn)) {
    return createMessage("wrong.not-undone", {
      cell: unrestoredMove.cell,
      holds: formatValue(board[unrestoredMove.cell]),
    });
  }
  if (changedCells.length > 1)
    return createMessage("wrong.cells", { callee: calleeName, cells: changedCells.join(", ") });
  const [cell] = changedCells;
  if (cell > 8) return createMessage("wrong.no-cell", { cell });
  if (cells[cell] !== "")
    return createMessage("wrong.taken", { cell, was: formatValue(cells[cell]), holds: formatValue(board[cell]) });
  return board[cell] === turn
    ? undefined
    : createMessage("wrong.mark", { cell, holds: formatValue(board[cell]), side: turn });
}

/**
 * Describes a call that returned a wrong value although all its nested calls were correct.
 * @param {CallRecord} callRecord @param {SearchArguments} searchArgs @param {SearchedMove[] | undefined} searchedMoves Undefined unless all are known.
 * @returns {Message[]}
 */
function describeWrongResult(callRecord, searchArgs, searchedMoves) {
  const [{ name, step, notation }, value] = [callRecord.callee, callRecord.completion?.value];
  const { formatValue } = notation;
  const actualText = formatValue(value);
  if (!callRecord.completion?.hasReturn) return [createMessage("wrong.no-return", { name })];
  const result = getResult(searchArgs.cells);
  if (step === "finalScore")
    return [createMessage("wrong.returns", { name, gave: actualText, should: formatValue(result) })];
  if (result !== null) return [createMessage("wrong.over", { name, gave: actualText, should: result })];
  if (!searchedMoves) return [];
  if (searchedMoves.length === 0)
    return [createMessage("wrong.no-tries", { name, gave: actualText, callee: step === "alphaBeta" ? name : "score" })];
  const movesMessage = createMessage("wrong.tries", {
    tries: searchedMoves.map(({ cell, value }) => `${cell} → ${value}`).join(", "),
  });
  return [movesMessage, ...describeWrongSelection(callRecord.callee, value, searchArgs, searchedMoves)];
}

/** @param {FunctionInfo} callee @param {unknown} value @param {SearchArguments} searchArgs @param {SearchedMove[]} searchedMoves */
function describeWrongSelection({ name, step, notation: { formatValue } }, value, searchArgs, searchedMoves) {
  const { cells, turn } = searchArgs;
  const values = searchedMoves.map((move) => move.value);
  const [bestValue, actualText] = [selectBestValue(turn, values), formatValue(value)];
  if (!callRecords.isCorrectScore(bestValue, searchArgs)) {
    const isUnsearched = (/** @type {number} */ cell) => !searchedMoves.some((move) => move.cell === cell);
    const cell = getEmptyCells(cells).find(
      (index) => isUnsearched(index) && getMoveValue(cells, turn, index) === getMinimaxValue(cells, turn),
    );
    return cell === undefined ? [] : [createMessage("wrong.untried", { cell, side: turn })];
  }
  if (step === "computerMove")
    return [createMessage("wrong.choice", { cell: searchedMoves[values.indexOf(bestValue)].cell, gave: actualText })];
  const selectionMessage = createMessage(turn === "O" ? "wrong.highest" : "wrong.lowest", {
    name,
    best: bestValue,
    gave: actualText,
  });
  return values.includes(Number(value)) || typeof value !== "number"
    ? [selectionMessage]
    : [selectionMessage, createMessage("wrong.alien", { gave: actualText })];
}
