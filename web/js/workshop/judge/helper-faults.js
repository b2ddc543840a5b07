// Finds a fault inside a helper function of step 1. A helper has no specification, so each usual one is tried as a
// stub. If every check then passes, the rest of the code is correct, and the helper differs from that specification.

import { CHECKS, findUnmetRequirement, runChecks } from "./checks.js";
import { createMessage } from "./format.js";
import { findWinningLine, getAllPositions, getEmptyCells, getResult, isBoard } from "./oracle.js";

/** @typedef {import("./types").CallRecord} CallRecord */
/** Returns a helper's expected result, or undefined if `args` do not fit. @typedef {(args: unknown[]) => unknown} Specification */

/** One in this many positions is run to observe a helper. */
const SAMPLING_INTERVAL = 13;
const MAX_SUSPECT_COUNT = 12;

/** @param {unknown} value */
const isSide = (value) => value === "X" || value === "O";

/** Returns the mark that fills the line or wins the board that `args` denote, or "". @param {unknown[]} args */
function findWinner(args) {
  const board = args.find(isBoard);
  const values = args.filter((argument) => argument !== board).flat();
  // A string beside a board must be a side. Any other, such as "0" for "O", is the caller's fault.
  if (board && values.some((value) => typeof value === "string" && !isSide(value))) return undefined;
  const indices = values.filter((value) => typeof value === "number");
  if (board && indices.length === 0) return board[findWinningLine(board)?.[0] ?? -1] ?? "";
  const marks = board ? indices.map((index) => board[index]) : values;
  if (marks.length !== 3 || !marks.every((mark) => typeof mark === "string")) return undefined;
  return marks.every((mark) => mark === marks[0]) ? marks[0] : "";
}

/** @param {unknown[]} args */
const findSide = (args) => (args.some(isBoard) ? args.find(isSide) : undefined);

/** @param {(winner: string) => unknown} getValue @returns {Specification} */
const specifyByWinner = (getValue) => (args) => {
  const winner = findWinner(args);
  return winner === undefined || findSide(args) ? undefined : getValue(winner);
};

/** @param {(cells: string[]) => unknown} getValue @returns {Specification} */
const specifyByBoard = (getValue) => (args) => (args.length === 1 && isBoard(args[0]) ? getValue(args[0]) : undefined);

/** @type {Specification[]} */
const SPECIFICATIONS = [
  (args) => (findSide(args) && findWinner(args) !== undefined ? findWinner(args) === findSide(args) : undefined),
  ...[null, "", false].map((noWinner) => specifyByWinner((winner) => winner || noWinner)),
  ...[null, 0].map((noWinner) => specifyByWinner((winner) => (winner ? (winner === "O" ? 1 : -1) : noWinner))),
  specifyByWinner((winner) => winner !== ""),
  ...["X", "O"].map((side) => specifyByWinner((winner) => winner === side)),
  specifyByBoard((cells) => !cells.includes("")),
  specifyByBoard((cells) => cells.includes("")),
  specifyByBoard((cells) => getEmptyCells(cells).length),
  specifyByBoard((cells) => getResult(cells) === 0),
  specifyByBoard((cells) => getResult(cells) !== null),
  specifyByBoard(getResult),
];

/** Returns the completed calls under `callRecord`, each after its own. @param {CallRecord} callRecord @returns {CallRecord[]} */
const listHelperCalls = ({ children }) =>
  children.flatMap((child) => [...listHelperCalls(child), ...(child.completion ? [child] : [])]);

/** Whether the call returned its expected result. All false values are equivalent. @param {CallRecord} call @param {Specification} specification */
function meetsSpecification({ args, completion }, specification) {
  const expected = specification(args);
  return expected !== undefined && (expected || false) === (completion?.value || false);
}

/**
 * @param {import("./program.js").Program} program
 * @param {import("./checks.js").Check} check
 * @param {import("./checks.js").FailedCase} failedCase
 * @returns {import("./types").Fault | undefined}
 */
export function findHelperFault(program, check, { position, run }) {
  const helperCalls = listHelperCalls(run.root);
  if (helperCalls.length === 0 || run.termination) return undefined;
  const sampledCalls = getAllPositions()
    .filter((_, index) => index % SAMPLING_INTERVAL === 0)
    .flatMap((sample) => listHelperCalls(program.run(sample).root));
  const callsByName = Map.groupBy([...sampledCalls, ...helperCalls], ({ callee }) => callee.name);
  const suspects = [...new Set(helperCalls.map(({ callee }) => callee.name))].flatMap((name) => {
    const calls = callsByName.get(name) ?? [];
    const rankedSpecifications = SPECIFICATIONS.map((specification) => ({
      specification,
      mismatchCount: calls.filter((call) => !meetsSpecification(call, specification)).length,
    })).sort((first, second) => first.mismatchCount - second.mismatchCount);
    // A helper that meets some specification is correct, and its caller misuses it. A constant one may meet it by chance.
    const isConstant = new Set(calls.map(({ completion }) => completion?.value)).size === 1;
    if (rankedSpecifications[0].mismatchCount === 0 && !isConstant) return [];
    return rankedSpecifications.flatMap(({ specification }) => {
      const call = helperCalls.find((call) => call.callee.name === name && !meetsSpecification(call, specification));
      return call && specification(call.args) !== undefined ? [{ call, specification }] : [];
    });
  });
  const confirmedSuspect = suspects
    .values()
    .map((suspect) => {
      const stubbedProgram = program.language.loadProgram(program.stepCodes);
      stubbedProgram.setStub({ name: suspect.call.callee.name, getResult: suspect.specification });
      return { ...suspect, stubbedProgram };
    })
    .filter(({ stubbedProgram }) => !findUnmetRequirement(check, stubbedProgram.run(position), position))
    .take(MAX_SUSPECT_COUNT)
    .find(
      ({ stubbedProgram }) => runChecks(stubbedProgram, CHECKS.finalScore, { stopsAtFirstFailure: true }).size === 0,
    );
  return confirmedSuspect && describeHelperFault(confirmedSuspect.call, confirmedSuspect.specification);
}

/** @param {CallRecord} call @param {Specification} specification @returns {import("./types").Fault} */
function describeHelperFault(call, specification) {
  const { name, notation } = call.callee;
  const [gave, should] = [call.completion?.value, specification(call.args)].map((value) => notation.formatValue(value));
  const text = [
    ...(call.completion?.hasReturn ? [] : [createMessage("wrong.no-return", { name })]),
    createMessage("wrong.helper", { name, gave, should }),
  ];
  return { callRecord: call, faultyCall: call, text, location: call.completion?.location, isEffect: true };
}
