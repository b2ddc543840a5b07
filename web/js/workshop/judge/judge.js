// Judges a step, or plays one move with it. It uses no DOM, so it runs in a worker, and under Node.js in the tests.

import { isSearch, parseMove } from "./call-records.js";
import { CHECKS, runChecks } from "./checks.js";
import { diagnoseFailure } from "./diagnosis.js";
import { createFinding, explainFailure } from "./failure.js";
import { createMessage } from "./format.js";
import { createPosition, getEmptyCells, LESSON_BOARDS, MINIMAX_CALL_COUNT, parseCells } from "./oracle.js";
import { buildCallTree } from "./tree.js";

/** @typedef {import("./program.js").Program} Program */
/** @typedef {import("./types").Language} Language */
/** @typedef {import("./types").StepCode} StepCode */
/** @typedef {import("./types").Report} Report */
/** @typedef {import("./types").Reply} Reply */
/** @typedef {import("./types").CallRecord} CallRecord */

/**
 * Runs the checks of the last step in `stepCodes`.
 * @param {Language} language
 * @param {StepCode[]} stepCodes
 * @param {{isQuick?: boolean}} options With `isQuick`, checking ends at the first failing position, so that the
 *   results of the other checks are unreliable, and no repair is searched for.
 * @returns {Report}
 */
export function judgeStep(language, stepCodes, { isQuick = false } = {}) {
  const program = language.loadProgram(stepCodes);
  const { step, termination } = program;
  if (termination) {
    const earlierStep = termination.location?.step === step ? undefined : termination.location?.step;
    return {
      passed: false,
      checks: [],
      earlier: earlierStep,
      failure: { fact: createFinding(program, termination) },
      logs: program.logs,
    };
  }
  const failedCases = runChecks(program, CHECKS[step], { stopsAtFirstFailure: isQuick });
  const checks = CHECKS[step].map((check) => ({ name: check.name, result: getCheckResult(failedCases.get(check)) }));
  const failingChecks = CHECKS[step].filter((check) => failedCases.has(check));
  const reportedCheck =
    failingChecks.find((check) => getCheckResult(failedCases.get(check)) === "failed") ?? failingChecks[0];
  const failedCase = reportedCheck && failedCases.get(reportedCheck);
  if (!reportedCheck || !failedCase) return { ...describePass(program), passed: true, checks };
  const { cause, fact } = explainFailure(program, failedCase).failure;
  const isOwnFault = (cause ?? fact).place?.step === step;
  const earlierReport = isOwnFault ? undefined : findEarlierFailure(program, failedCase.run.root);
  if (earlierReport) return earlierReport;
  const { failure, wrongCall } = diagnoseFailure(program, reportedCheck, failedCases, !isQuick);
  return {
    passed: false,
    checks,
    failure,
    tree: buildCallTree(failedCase.run, wrongCall),
    logs: [...program.logs, ...failedCase.run.logs],
  };
}

/**
 * A call that never returns leaves the board check undecided. Another check requires its result, and fails.
 * @param {import("./checks.js").FailedCase | undefined} failedCase
 * @returns {Report["checks"][number]["result"]}
 */
const getCheckResult = (failedCase) =>
  !failedCase
    ? "passed"
    : failedCase.run.termination && failedCase.unmetRequirement === "board"
      ? "unreached"
      : "failed";

/** @param {Program} program */
function describePass(program) {
  const run = program.run(createPosition(parseCells(LESSON_BOARDS[program.step])));
  const searchEmptyBoard = () =>
    program.run(createPosition(parseCells(".........")), { mode: "searches", needsRecords: () => false });
  const callCount = program.step === "alphaBeta" ? searchEmptyBoard().recursiveCallCount : 0;
  const value = run.root.completion?.value;
  const isScaled = isSearch(run.root) && Math.abs(Number(value)) !== 1;
  const remarks = [
    ...(isScaled ? [createMessage("workshop.scaled", { gave: String(value) })] : []),
    ...(callCount > 0 ? [createMessage("workshop.fewer", { count: callCount, plain: MINIMAX_CALL_COUNT })] : []),
  ];
  return { remarks, tree: buildCallTree(run), logs: [...program.logs, ...run.logs] };
}

/** @param {CallRecord} callRecord @param {string} step @returns {boolean} */
const hasDescendantCall = (callRecord, step) =>
  callRecord.children.some((child) => child.callee.step === step || hasDescendantCall(child, step));

/**
 * Returns the report of an earlier step that the failing call used, if that step also fails.
 * @param {Program} program
 * @param {CallRecord} root
 */
function findEarlierFailure({ language, stepCodes }, root) {
  for (const [index, { step }] of stepCodes.slice(0, -1).entries()) {
    const report = hasDescendantCall(root, step) ? judgeStep(language, stepCodes.slice(0, index + 1)) : undefined;
    if (report?.passed === false) return { ...report, checks: [], earlier: report.earlier ?? step };
  }
  return undefined;
}

/**
 * Returns O's move as the last step's function chooses it, whether or not it is optimal.
 * @param {Language} language
 * @param {StepCode[]} stepCodes
 * @param {string[]} cells
 * @returns {Reply}
 */
export function chooseMove(language, stepCodes, cells) {
  const program = language.loadProgram(stepCodes);
  if (program.termination)
    return { failure: { fact: createFinding(program, program.termination) }, logs: program.logs };
  if (program.step === "alphaBeta") return chooseMoveByAlphaBeta(program, cells);
  const position = createPosition(cells);
  const run = program.run(position);
  const cell = parseMove(run.root.completion?.value, cells);
  const failure =
    cell === undefined ? explainFailure(program, { position, run, unmetRequirement: "legal" }).failure : undefined;
  return { cell, failure, logs: run.logs };
}

/**
 * Returns the first of the moves that `alphaBeta` scores highest.
 * @param {Program} program
 * @param {string[]} cells
 * @returns {Reply}
 */
function chooseMoveByAlphaBeta(program, cells) {
  const [moves, values, logs] = [getEmptyCells(cells), /** @type {number[]} */ ([]), /** @type {string[]} */ ([])];
  let callCount = 0;
  for (const cell of moves) {
    const position = createPosition(cells.with(cell, "O"));
    const run = program.run(position);
    const value = run.root.completion?.value;
    if (typeof value !== "number" || Number.isNaN(value)) {
      return {
        failure: explainFailure(program, { position, run, unmetRequirement: "answer" }).failure,
        logs: run.logs,
      };
    }
    values.push(value);
    logs.push(...run.logs);
    callCount += Math.max(1, run.recursiveCallCount);
  }
  return {
    cell: moves[values.indexOf(Math.max(...values))],
    remark: createMessage("test-game.call-count", { count: callCount }),
    logs,
  };
}
