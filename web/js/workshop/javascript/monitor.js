// The runtime of a step's instrumented code. It records calls, and enforces the limits.

import { createMessage, truncateText } from "../judge/format.js";
import { encodeBoard } from "../judge/oracle.js";
import { progress } from "../judge/program.js";
import { describeCrash } from "./crashes.js";
import { formatValue } from "./notation.js";

/** @typedef {import("../judge/types").CallRecord} CallRecord */
/** @typedef {import("../judge/types").FunctionInfo} FunctionInfo */

/**
 * An active call on the monitor's stack.
 * @typedef {object} Frame
 * @property {FunctionInfo} callee
 * @property {unknown} board A reference to its first argument.
 * @property {number} boardKey The encoding of `board` on entry, or NaN if the result is not cacheable.
 * @property {number} depth
 * @property {number} callSite
 * @property {CallRecord} [callRecord] Undefined once `limits.maxRecordCount` is reached.
 * @property {{name: string, value: unknown, locationId: number}[]} [assignments] Recent writes to returned variables.
 * @property {string} [cacheKey] Its key in `resultCache`.
 * @property {unknown} [cachedResult] If set, the function returns it immediately.
 */

const SEARCH_FUNCTION_NAMES = ["score", "alphaBeta"];
const WORK_PER_PROGRESS_REPORT = 100_000;

/** @param {unknown} value */
const copyIfArray = (value) => (Array.isArray(value) ? value.slice(0, 20) : value);

export class Monitor {
  /** @type {import("../judge/types").SourceLocation[]} */ locations = [];
  /** @type {(FunctionInfo & {callCount: number})[]} */ functions = [];
  /** The index in `locations` of the code that is running. */
  currentLocationId = -1;
  /** @type {Frame[]} */ stack = [];
  /** @type {CallRecord[]} */ roots = [];
  /** @type {import("../judge/types").Termination | undefined} */ termination;
  /** @type {string[]} */ logs = [];
  /** The results of the learner's searches, keyed by function and arguments. @type {Map<string, number>} */
  resultCache = new Map();
  /** The location of the last write to each element of an array. @type {WeakMap<object, import("../judge/types").SourceLocation[]>} */
  writeLocationsByArray = new WeakMap();
  /** @type {import("../judge/types").Stub | undefined} */ stub;
  /** The limits of the current run. */
  limits = /** @type {import("../judge/types").Limits} */ ({});
  remainingRecordCount = 0;
  remainingWork = 0;
  totalWork = 0;

  /** @param {() => unknown} callback @param {import("../judge/types").Limits} limits */
  runMonitored(callback, limits) {
    [this.currentLocationId, this.termination, this.limits] = [-1, undefined, limits];
    [this.stack, this.roots, this.logs] = [[], [], []];
    for (const callee of this.functions) callee.callCount = 0;
    [this.remainingRecordCount, this.remainingWork] = [limits.maxRecordCount, limits.maxWork];
    let value;
    try {
      value = callback();
    } catch (thrown) {
      this.termination ??= { ...describeCrash(thrown), location: this.locations[this.currentLocationId] };
    }
    let recursiveCallCount = 0;
    for (const { isRecursive, callCount } of this.functions) if (isRecursive) recursiveCallCount += callCount;
    return { value, getRecords: () => this.roots, termination: this.termination, logs: this.logs, recursiveCallCount };
  }

  /**
   * Stops the run. Every later iteration and call also throws, so that a `catch` cannot keep the code running.
   * @param {import("../judge/types").Message} text
   * @param {number} locationId
   * @returns {never}
   */
  terminate(text, locationId) {
    this.termination ??= { text, location: this.locations[locationId] };
    this.remainingWork = 0;
    throw new Error("stopped");
  }

  /** @param {number} locationId @param {number} iterationCount The iterations of this execution of the loop. */
  countIteration(locationId, iterationCount) {
    if (iterationCount > this.limits.maxIterationCount)
      this.terminate(createMessage("stop.loop", { count: this.limits.maxIterationCount }), locationId);
    this.countWork(locationId);
  }

  /** Called after a loop that has ended or was left by `break`. @param {number} locationId */
  recordLoopExit(locationId) {
    const callRecord = this.stack.at(-1)?.callRecord;
    if (callRecord) callRecord.loopLocation = this.locations[locationId];
  }

  /** Counts one loop iteration or call. @param {number} locationId */
  countWork(locationId) {
    if (++this.totalWork % WORK_PER_PROGRESS_REPORT === 0) progress.report();
    if (--this.remainingWork < 0) this.terminate(createMessage("stop.work"), locationId);
  }

  /** @param {number} functionId @param {unknown[]} args @returns {Frame} */
  enterCall(functionId, args) {
    const [callee, { stack }] = [this.functions[functionId], this];
    this.countWork(this.currentLocationId);
    if (stack.length >= this.limits.maxCallDepth) this.terminateRecursion();
    callee.isRecursive ||= stack.some((frame) => frame.callee === callee);
    callee.callCount++;
    const [board, depth] = [args[0], stack.length];
    const isCacheable = (this.limits.mode === "cached" || depth === 0) && SEARCH_FUNCTION_NAMES.includes(callee.name);
    const boardKey = isCacheable ? encodeBoard(board) : Number.NaN;
    const cacheKey = Number.isNaN(boardKey) ? undefined : createCacheKey(callee, boardKey, args);
    const cachedResult = cacheKey === undefined || depth === 0 ? undefined : this.resultCache.get(cacheKey);
    const frame = {
      callee,
      board,
      boardKey,
      depth,
      callSite: this.currentLocationId,
      cacheKey,
      cachedResult: this.stub?.name === callee.name ? this.stub.getResult(args) : cachedResult,
      assignments: undefined,
      callRecord: this.recordCall(callee, args),
    };
    stack.push(frame);
    return frame;
  }

  /** @param {FunctionInfo} callee @param {unknown[]} args */
  recordCall(callee, args) {
    const caller = this.stack.at(-1)?.callRecord;
    if (this.remainingRecordCount-- <= 0) {
      if (caller) caller.isPartial = true;
      return undefined;
    }
    const callRecord = {
      callee,
      args: args.map(copyIfArray),
      callSite: this.locations[this.currentLocationId],
      children: [],
      writeLocations: this.getWriteLocations(args[0]),
    };
    (caller?.children ?? this.roots).push(callRecord);
    return callRecord;
  }

  /** Called before `array[index]` is assigned. Returns `index`. @template T @param {unknown} array @param {T} index */
  recordWrite(array, index) {
    if (this.remainingRecordCount <= 0 || !Array.isArray(array) || typeof index !== "number" || index > 9) return index;
    const locations = this.getWriteLocations(array) ?? [];
    locations[index] = this.locations[this.currentLocationId];
    this.writeLocationsByArray.set(array, locations);
    return index;
  }

  /** @param {unknown} array */
  getWriteLocations(array) {
    return Array.isArray(array) ? this.writeLocationsByArray.get(array)?.slice() : undefined;
  }

  /**
   * Called before the variable `name` is assigned. Returns `value`.
   * @template T
   * @param {string} name
   * @param {T} value
   */
  recordAssignment(name, value) {
    const frame = this.stack.at(-1);
    if (frame?.callRecord)
      frame.assignments = [
        { name, value, locationId: this.currentLocationId },
        ...(frame.assignments?.slice(0, 8) ?? []),
      ];
    return value;
  }

  /**
   * Pops `frame`, records its result, and returns `value`.
   * @template T
   * @param {Frame} frame
   * @param {number} locationId
   * @param {boolean} hasReturn
   * @param {T} value
   * @param {string} [variableName] The returned variable, if any.
   */
  leaveCall(
    { callRecord, board, boardKey, cacheKey, depth, callSite, assignments },
    locationId,
    hasReturn,
    value,
    variableName,
  ) {
    if (callRecord && !this.termination) {
      const assignment = assignments?.find(
        (candidate) => candidate.name === variableName && Object.is(candidate.value, value),
      );
      const origin = assignment && { name: assignment.name, location: this.locations[assignment.locationId] };
      callRecord.completion = {
        value,
        board: copyIfArray(board),
        writeLocations: this.getWriteLocations(board),
        location: this.locations[locationId],
        hasReturn,
        origin,
      };
    }
    if (cacheKey !== undefined && typeof value === "number" && encodeBoard(board) === boardKey)
      this.resultCache.set(cacheKey, value);
    while (this.stack.length > depth) this.stack.pop();
    this.currentLocationId = callSite;
    return value;
  }

  terminateRecursion() {
    const innermost = this.stack.slice(this.limits.maxCallDepth / 2);
    const countOccurrences = (/** @type {Frame} */ frame) =>
      innermost.filter(({ callee }) => callee === frame.callee).length;
    const { callee, callSite } = innermost.reduce((mostFrequent, frame) =>
      countOccurrences(frame) > countOccurrences(mostFrequent) ? frame : mostFrequent,
    );
    this.terminate(createMessage("stop.recursion", { name: callee.name, count: this.limits.maxCallDepth }), callSite);
  }

  /** @param {unknown[]} values */
  recordLog(values) {
    if (this.logs.length > this.limits.maxLogCount) return;
    const texts = values.map((value) => (typeof value === "string" ? truncateText(value) : formatValue(value)));
    this.logs.push(this.logs.length === this.limits.maxLogCount ? "…" : texts.join(" "));
  }
}

/**
 * Returns undefined if an argument other than the board is an object.
 * @param {FunctionInfo} callee
 * @param {number} boardKey
 * @param {unknown[]} args
 */
function createCacheKey({ name }, boardKey, args) {
  let cacheKey = `${name} ${boardKey}`;
  for (const argument of args.slice(1)) {
    if (Object(argument) === argument) return undefined;
    cacheKey += typeof argument === "string" ? ` "${argument}"` : ` ${String(argument)}`;
  }
  return cacheKey;
}
