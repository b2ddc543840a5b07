// The runtime of instrumented code, under the global name `noughtsTracer`. It collects scopes, enforces the timeout
// on loop iterations, and records a search's recursive calls.

import { ALL_FUNCTIONS, CallTreeRecorder } from "./call-tree.js";
import { encodeValue, extractCells, isScalar } from "./values.js";

/** @typedef {import("../../../web/js/types").Visit} Visit */
/** @typedef {Record<string, {get: () => any, set?: (value: unknown) => void}>} Scope */

// Beyond the visit limit only the top levels are recorded, so that the trace still has the root's choice.
const DEFAULT_MAX_VISIT_COUNT = 2500;
const ALWAYS_RECORDED_DEPTH = 3;
/** No search of nine cells reaches this depth, so it indicates infinite recursion. */
const MAX_CALL_DEPTH = 32;
const ITERATIONS_PER_CLOCK_CHECK = 1 << 12;
/** A scope that is entered more often than this belongs to a search, and is then exposed only while tracing. */
const MAX_UNTRACED_EXPOSURES = 50;

export class Interruption extends Error {
  /** @param {import("../../../web/js/types").FailureKind} kind @param {string} message */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/** Returns the value of a variable, or undefined if it is in its temporal dead zone. @param {Scope[string]} variable */
export function readVariable({ get }) {
  try {
    return get();
  } catch {
    return undefined;
  }
}

/** @param {any} value @returns {unknown[][]} */
function findBoards(value, remainingDepth = 2) {
  const cells = extractCells(value);
  if (cells) return [cells];
  const isRecord = value && typeof value === "object" && !value.nodeType && !value.length && !value.window;
  const fields = isRecord && remainingDepth > 0 ? Object.values(value) : [];
  return fields.length < 40 ? fields.flatMap((field) => findBoards(field, remainingDepth - 1)) : [];
}

class TraceRecorder {
  /** @type {Visit[]} */ visits = [];
  /** @type {Visit[]} */ callStack = [];
  /** @type {import("../../../web/js/types").TracedFunction[]} */ functions = [];
  /** @type {unknown[]} */ cells = [];
  callCount = 0;

  /** @param {string[]} tracedNames @param {number} maxVisitCount */
  constructor(tracedNames, maxVisitCount) {
    this.tracedNames = tracedNames;
    this.maxVisitCount = maxVisitCount;
  }

  /** Returns whether another call can be recorded. If not, marks the caller's visit as partial. */
  checkCapacity() {
    const { visits, callStack, maxVisitCount } = this;
    if (callStack.length >= MAX_CALL_DEPTH || visits.length >= 2 * maxVisitCount) this.maxVisitCount = 0;
    if (this.maxVisitCount > 0 && (visits.length < maxVisitCount || callStack.length < ALWAYS_RECORDED_DEPTH))
      return true;
    if (callStack.length > 0) callStack[callStack.length - 1].is_partial = true;
    return false;
  }

  /** Returns one character for each cell: its index in `this.cells`, counted from "0". @param {unknown[]} board */
  encodeBoard(board) {
    for (const cell of board) if (!this.cells.includes(cell)) this.cells.push(cell);
    return String.fromCharCode(
      ...board.map((cell) => 48 + this.cells.findIndex((knownCell) => Object.is(knownCell, cell))),
    );
  }

  /** @param {string} name @param {string} file @param {number} line @param {object} namedArguments @param {unknown[]} visibleValues */
  recordCall(name, file, line, namedArguments, visibleValues) {
    const isSameFunction = (/** @type {import("../../../web/js/types").TracedFunction} */ tracedFunction) =>
      tracedFunction.name === name && tracedFunction.file === file;
    if (!this.functions.some(isSameFunction)) this.functions.push({ name, file });
    const boards = visibleValues.flatMap((value) => findBoards(value)).map((board) => this.encodeBoard(board));
    const visit = {
      function: this.functions.findIndex(isSameFunction),
      depth: this.callStack.length,
      line,
      arguments: Object.entries(namedArguments).map(([key, value]) =>
        isScalar(value) ? encodeValue(value) : { is: key },
      ),
      boards: [...new Set(boards)].slice(0, 6),
    };
    this.visits.push(visit);
    this.callStack.push(visit);
    return visit;
  }
}

/** @param {() => number} getSeconds A monotonic clock for the timeout. */
export function createTracer(getSeconds = () => 0) {
  /** @type {Map<string, Scope>} */
  const scopes = new Map();
  /** @type {Record<string, number>} */
  const exposureCounts = {};
  let recorder = new TraceRecorder([], 0);
  /** @type {CallTreeRecorder | undefined} */
  let treeRecorder;
  let iterationsUntilCheck = 0;
  let deadline = Infinity;
  const readAllVariables = () => [...scopes.values()].flatMap(Object.values).map(readVariable);

  const tracer = {
    scopes,
    isTracing: false,
    /** @param {string} scopeId */
    shouldExposeScope(scopeId) {
      exposureCounts[scopeId] = (exposureCounts[scopeId] ?? 0) + 1;
      return (tracer.isTracing && !treeRecorder) || exposureCounts[scopeId] <= MAX_UNTRACED_EXPOSURES;
    },
    /** @param {string} scopeId @param {Scope} scope */
    exposeScope: (scopeId, scope) => scopes.set(scopeId, scope),
    /** After the deadline every iteration throws, so that a `catch` cannot keep a loop running. */
    countIteration() {
      if (treeRecorder) treeRecorder.operationCount++;
      if (--iterationsUntilCheck > 0) return;
      if (getSeconds() > deadline) throw new Interruption("timeout", "it kept running");
      iterationsUntilCheck = ITERATIONS_PER_CLOCK_CHECK;
    },
    /** @param {number} timeoutSeconds */
    setTimeLimit(timeoutSeconds) {
      deadline = getSeconds() + timeoutSeconds;
    },
    /** @param {string} functionId @param {string} name @param {string} file @param {number} line @param {unknown} receiver @param {object} namedArguments */
    enterCall(functionId, name, file, line, receiver, namedArguments) {
      if (treeRecorder) return treeRecorder.openCall(functionId);
      if (!recorder.tracedNames.includes(name)) return undefined;
      recorder.callCount++;
      if (!recorder.checkCapacity()) return undefined;
      return recorder.recordCall(name, file, line, namedArguments, [
        ...Object.values(namedArguments),
        receiver,
        ...readAllVariables(),
      ]);
    },
    /** @template T @param {Visit | number[] | undefined | false} visit @param {number} line @param {T} value */
    leaveCall(visit, line, value) {
      if (!visit) return value;
      if (Array.isArray(visit)) {
        treeRecorder?.closeCall(visit);
        return value;
      }
      Object.assign(visit, { has_returned: true, line, value: encodeValue(value, 1) });
      recorder.callStack.length = visit.depth;
      return value;
    },
    /** @param {string[]} tracedNames */
    startTracing(tracedNames, maxVisitCount = DEFAULT_MAX_VISIT_COUNT) {
      recorder = new TraceRecorder(tracedNames, maxVisitCount);
      treeRecorder = tracedNames.includes(ALL_FUNCTIONS) ? new CallTreeRecorder() : undefined;
      tracer.isTracing = true;
    },
    /** @returns {import("../../../web/js/types").Trace} */
    stopTracing() {
      tracer.isTracing = false;
      const { functions, cells, visits, callCount } = recorder;
      const callTree = treeRecorder?.buildTree();
      treeRecorder = undefined;
      const cellValues = cells.map((cell) => encodeValue(cell));
      return { functions, cell_values: cellValues, visits, call_count: callCount, call_tree: callTree };
    },
  };
  return tracer;
}

/** @typedef {ReturnType<typeof createTracer>} Tracer */
