// Converts a run's calls to a tree that is small enough to render and to store.

import { findChangedCells, isSearch } from "./call-records.js";
import { formatCall } from "./format.js";

/** @typedef {import("./types").CallRecord} CallRecord */

const MAX_NODE_COUNT = 500;
const MAX_CHILD_COUNT = 9;
const MAX_DEPTH = 10;

/** @param {CallRecord} callRecord @param {CallRecord | undefined} target @returns {CallRecord[]} */
function findPath(callRecord, target) {
  if (callRecord === target) return [callRecord];
  for (const child of callRecord.children) {
    const path = findPath(child, target);
    if (path.length > 0) return [callRecord, ...path];
  }
  return [];
}

/**
 * In a search, non-recursive helper calls are omitted, except `wrongCall`.
 * @param {import("./types").Run} run
 * @param {CallRecord} [wrongCall]
 */
export function buildCallTree({ root }, wrongCall) {
  const path = findPath(root, wrongCall);
  const showsAll = root.callee.step === "finalScore";
  let remainingNodeCount = MAX_NODE_COUNT;

  /** @param {CallRecord} callRecord @returns {CallRecord[]} */
  const getVisibleCalls = (callRecord) =>
    callRecord.children.flatMap((child) =>
      showsAll || child === wrongCall || isSearch(child) || child.callee.isRecursive ? [child] : getVisibleCalls(child),
    );

  /** @param {CallRecord} callRecord @param {unknown} parentBoard @param {number} depth @returns {import("./types").CallNode} */
  function buildNode(callRecord, parentBoard, depth) {
    const { callee, args, completion } = callRecord;
    const [[board, turn], { formatValue }] = [args, callee.notation];
    const changedCells = Array.isArray(board) && Array.isArray(parentBoard) ? findChangedCells(parentBoard, board) : [];
    const calls = getVisibleCalls(callRecord);
    const isWithinLimits = depth < MAX_DEPTH && (remainingNodeCount > 0 || path.includes(callRecord));
    const includedCalls = calls.filter(
      (child, index) => path.includes(child) || (isWithinLimits && index < MAX_CHILD_COUNT),
    );
    remainingNodeCount -= includedCalls.length;
    const searchTurn = isSearch(callRecord) && (turn === "X" || turn === "O") ? turn : undefined;
    return {
      name: callee.name,
      call: formatCall(callRecord),
      cells: Array.isArray(board) && board.length >= 9 ? Array.from(board.slice(0, 9), normalizeMark) : undefined,
      played: changedCells.length === 1 ? changedCells[0] : undefined,
      turn: callee.step === "computerMove" ? "O" : searchTurn,
      window: callee.step === "alphaBeta" ? [formatValue(args[2]), formatValue(args[3])] : undefined,
      value: completion && formatValue(completion.value),
      children: includedCalls.map((child) => buildNode(child, board, depth + 1)),
      isPartial: includedCalls.length < calls.length || (callRecord.isPartial && callRecord !== root) || undefined,
      isWrong: callRecord === wrongCall || undefined,
    };
  }

  return buildNode(root, undefined, 0);
}

/** @param {unknown} cell */
const normalizeMark = (cell) => (cell === "" || cell === "X" || cell === "O" ? cell : "?");
