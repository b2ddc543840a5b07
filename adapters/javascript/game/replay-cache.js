// Skips the search in a replayed step. A game that waits inside `prompt` or on a promise has no snapshots, so the
// search for its opening move would otherwise run in every game.
//
// The results of a step's outermost recursive calls are cached, and returned when the step is replayed. That is
// unsound if a search has other side effects, so:
// - a replay must end on the same screen, or the cache is disabled;
// - a step is cached only if it made more calls than a search with a transposition table would;
// - a fault is always confirmed in a new process, whose cache is empty.
import { defineGlobals, globalScope, isBuiltIn } from "./globals.js";

/** @typedef {{value: unknown, globals: Record<string, unknown>}} CallResult */

/**
 * The graph of tic-tac-toe positions has 16,167 edges, which bounds the calls of a search with a transposition table.
 */
const MIN_CALL_COUNT = 20_000;
const { structuredClone: cloneValue } = globalThis;
let isTrusted = true;

/** Whether `value` is small and is preserved by `structuredClone`. @param {any} value @returns {boolean} */
function isPlainData(value, depth = 0) {
  if (value === null || !["object", "function", "symbol"].includes(typeof value)) return true;
  const isData = [Object.prototype, Array.prototype].includes(Object.getPrototypeOf(value));
  return (
    isData &&
    depth < 4 &&
    Object.values(value).length < 12 &&
    Object.values(value).every((propertyValue) => isPlainData(propertyValue, depth + 1))
  );
}

export class ReplayCache {
  isEnabled = false;
  isInSearch = false;
  callCount = 0;
  /** @type {CallResult[]} */
  results = [];
  /** @type {{results: CallResult[], screen: string} | undefined} */
  recording;

  /** @param {import("./session.js").Session} session @param {() => string} describeScreen */
  constructor(session, describeScreen) {
    defineGlobals({ noughtsReplayCache: this });
    session.stepListeners.push(() => {
      const recording =
        isTrusted && session.isReplay && !session.audit.pendingAudit
          ? session.step.cachedResults.searchRecording
          : undefined;
      Object.assign(this, {
        isEnabled: isTrusted && session.needsReplays,
        isInSearch: false,
        callCount: 0,
        results: [],
        recording,
      });
    });
    session.pauseListeners.push(() => {
      if (this.recording && this.recording.screen !== describeScreen()) {
        isTrusted = false;
        session.isAborted = true;
        return;
      }
      const isNewSearch = !this.recording && this.callCount >= MIN_CALL_COUNT && !this.isInSearch;
      if (isNewSearch && this.results.every((result) => isPlainData(result))) {
        session.step.cachedResults.searchRecording = { results: this.results, screen: describeScreen() };
      }
    });
  }

  /** Whether the current call is an outermost one, which is recorded or replayed. */
  shouldIntercept() {
    return this.isEnabled && ++this.callCount > 0 && !this.isInSearch && this.results.length < 100;
  }

  /**
   * Records or replays a call's result and its changes to globals, where a search may store its move or a counter.
   * @param {unknown} receiver
   * @param {Function} search
   * @param {unknown[]} args
   */
  interceptCall(receiver, search, args) {
    const cachedResult = this.recording?.results[this.results.length];
    if (cachedResult) {
      this.results.push(cachedResult);
      Object.assign(globalScope, cloneValue(cachedResult.globals));
      return cloneValue(cachedResult.value);
    }
    const listGlobalNames = () => Object.keys(globalScope).filter((name) => !isBuiltIn(name));
    const globalsBefore = Object.fromEntries(listGlobalNames().map((name) => [name, globalScope[name]]));
    this.isInSearch = true;
    try {
      const value = search.apply(receiver, args);
      const changedNames = listGlobalNames().filter((name) => !Object.is(globalsBefore[name], globalScope[name]));
      const result = { value, globals: Object.fromEntries(changedNames.map((name) => [name, globalScope[name]])) };
      this.results.push(isPlainData(result) ? cloneValue(result) : result);
      return value;
    } finally {
      this.isInSearch = false;
    }
  }
}
