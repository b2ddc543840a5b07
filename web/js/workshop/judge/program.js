// The code of a step and of all earlier steps, loaded so that its function can be called. A language adapter
// subclasses `Program`, and produces the call records that the rest of the judge reads.

import { createMessage } from "./format.js";

/** @typedef {import("./types").Step} Step */
/** @typedef {import("./types").StepCode} StepCode */
/** @typedef {import("./types").Run} Run */
/** @typedef {import("./types").Termination} Termination */

/** The call count of a search that ignores wins, indexed by the number of empty cells. */
const FULL_TREE_SIZES = [1, 2, 5, 16, 65, 326, 1957, 13_700, 109_601, 986_410];
const MAX_RECORD_COUNT = 4000;
const MAX_LOG_COUNT = 40;

/** An adapter calls `report` during a long run. The worker replaces it with its heartbeat. */
export const progress = { report() {} };

export class Program {
  /** Why loading failed. @type {Termination | undefined} */
  termination;
  /** The output during loading. @type {string[]} */
  logs = [];
  usesRandom = false;
  /** The number of parameters of the step's function that have no default value. */
  requiredParameterCount = 0;
  /** The cost of loading and of all runs so far, in loop iterations. */
  totalWork = 0;

  /** @param {import("./types").Language} language @param {StepCode[]} stepCodes */
  constructor(language, stepCodes) {
    this.language = language;
    this.stepCodes = stepCodes;
    this.step = stepCodes[stepCodes.length - 1].step;
    this.functionName = language.notation.functionNames[this.step];
  }

  /**
   * Calls the step's function with `_args`, the first of which is a board.
   * @abstract
   * @param {unknown[]} _args @param {import("./types").Limits} _limits
   * @returns {import("./types").Execution}
   */
  execute(_args, _limits) {
    throw new Error("a language adapter must override Program.execute");
  }

  /** Replaces the results of one helper function. @abstract @param {import("./types").Stub} _stub */
  setStub(_stub) {}

  /**
   * Returns the first lint warning in the step's code.
   * @param {boolean} _isTie Whether the code failed on a tied board.
   * @returns {Termination | undefined}
   */
  findLintWarning(_isTie) {
    return undefined;
  }

  /**
   * Returns the declaration that caused the exception `_termination` by hiding a function.
   * @param {Termination} _termination
   * @returns {Termination | undefined}
   */
  findShadowingVariable(_termination) {
    return undefined;
  }

  /** Returns the common bugs that the code may have. @returns {import("./types").SuspectedBug[]} */
  listSuspectedBugs() {
    return [];
  }

  /** Whether results can be assumed to depend only on the arguments. */
  get isPure() {
    return false;
  }

  /**
   * Returns the limits of a run. They are counts instead of times, so that load cannot change a verdict.
   * @param {number} emptyCellCount
   * @param {import("./types").RunMode} mode
   * @returns {import("./types").Limits}
   */
  getLimits(emptyCellCount, mode) {
    const { baseWork, maxCallDepth } = this.language.limits;
    return {
      maxIterationCount: 20_000 + 20 * FULL_TREE_SIZES[emptyCellCount],
      maxWork: baseWork + 300 * FULL_TREE_SIZES[emptyCellCount],
      maxCallDepth,
      maxRecordCount: mode === "cached" ? 0 : MAX_RECORD_COUNT,
      maxLogCount: MAX_LOG_COUNT,
      mode,
    };
  }

  /** @param {string} name @param {string[]} [parameters] @returns {import("./types").FunctionInfo} */
  describeFunction(name, parameters) {
    const { notation } = this.language;
    const steps = /** @type {Step[]} */ (Object.keys(notation.functionNames));
    return { name, parameters, notation, step: steps.find((step) => notation.functionNames[step] === name) };
  }

  /** @param {string[]} declaredNames The top-level names of the step's code. @returns {Termination} */
  describeMissingFunction(declaredNames) {
    const name = this.functionName;
    const found = declaredNames.find(
      (declaredName) => declaredName !== name && normalizeName(declaredName) === normalizeName(name),
    );
    return { text: found ? createMessage("load.capitals", { name, found }) : createMessage("load.missing", { name }) };
  }

  /**
   * Calls the step's function on `position`.
   * @param {import("./types").Position} position
   * @param {object} options
   * @param {import("./types").RunMode} [options.mode]
   * @param {(run: Run) => boolean} [options.needsRecords] Whether to add the nested calls to `run`.
   * @returns {Run}
   */
  run({ cells, turn, emptyCellCount }, { mode = "full", needsRecords = () => true } = {}) {
    const { step } = this;
    const extraArgs = { finalScore: [], score: [turn], computerMove: [], alphaBeta: [turn, -Infinity, Infinity] }[step];
    // A search with one additional parameter is assumed to count its depth, starting at 0.
    const hasDepth = extraArgs.length > 0 && this.requiredParameterCount === extraArgs.length + 2;
    const args = [cells, ...extraArgs, ...(hasDepth ? [0] : [])];
    const limits = this.getLimits(step === "finalScore" ? 0 : emptyCellCount, mode);
    const { value, board, termination, logs, recursiveCallCount, getRecords } = this.execute(args, limits);
    const completion = termination ? undefined : { hasReturn: true, value, board };
    const callee = { name: this.functionName, step, notation: this.language.notation };
    /** @type {Run} */
    const run = {
      root: { callee, args, children: [], isPartial: true, completion },
      termination,
      logs,
      recursiveCallCount,
    };
    const records = needsRecords(run) ? getRecords() : [];
    // The function may be bound to another name, or be anonymous.
    if (records.length !== 1 || records[0].callee.step !== step) run.root.children = records;
    else
      run.root = {
        ...records[0],
        args,
        completion: completion && { ...completion, ...records[0].completion, value, board },
      };
    return run;
  }

  /** Loads a new program, with `text` as the code of `step`. @param {Step} step @param {string} text */
  loadEdited(step, text) {
    return this.language.loadProgram(this.stepCodes.map((code) => (code.step === step ? { step, text } : code)));
  }

  /** @param {import("./types").SourceLocation | undefined} location */
  attachSourceLine(location) {
    const text = this.stepCodes.find(({ step }) => step === location?.step)?.text;
    return location && { ...location, source: text?.split("\n")[location.line - 1]?.trim().slice(0, 200) ?? "" };
  }
}

/** Removes the differences of letter case and underscores. @param {string} name */
export const normalizeName = (name) => name.toLowerCase().replaceAll("_", "");
