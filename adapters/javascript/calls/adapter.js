// Loads a learner's JavaScript, describes it, and executes the checker's calls (see docs/internals/call-protocol.md).
// It runs under Node.js for `noughts check`, and in a worker for the page.

import { defineGlobal, installStubs } from "./environment-stubs.js";
import { Loader } from "./loader.js";
import { patchSource } from "./patch.js";
import { ProgramState } from "./state.js";
import { installClocks } from "./time.js";
import { createTracer } from "./tracer.js";
import { decodeValue, encodeValue, namedValues } from "./values.js";

/** @typedef {import("../../../web/js/types").Call} Call */
/** @typedef {import("../../../web/js/types").Reply} Reply */
/** @typedef {{files: import("../../../web/js/types").Source[], statement_timeout_seconds: number, probe_timeout_seconds: number, call_timeouts_seconds: number[]}} Setup */

/** The timers that one call may fire. A move may need a few, but an animation schedules them indefinitely. */
const MAX_TIMER_COUNT = 20;

/**
 * Installs the stubs and the tracer in the global scope, and returns the protocol's request handlers.
 * @param {import("./loader.js").Host} host
 * @param {Setup} setup
 */
export function createAdapter(host, setup) {
  const { loadListeners, timers, randomState } = installStubs();
  installClocks(() => 1000 * host.getCpuSeconds());
  let tracer = createTracer(host.getCpuSeconds);
  defineGlobal("noughtsTracer", tracer);
  let loader = new Loader(host, tracer, setup.statement_timeout_seconds, timers);
  const preexistingGlobals = new Set(Object.keys(globalThis));
  /** @type {ProgramState} */
  let state;
  /** @type {number | undefined} */
  let cacheId;

  /** The JSON of the loaded code's candidate fix, or "" after a failed reload. */
  let patchKey = "[]";

  /** Reloads the program if `hunks` differ from the previous call's. @param {import("./patch.js").Hunk[]} hunks */
  async function selectPatch(hunks) {
    if (JSON.stringify(hunks) === patchKey) return;
    [patchKey, cacheId] = ["", undefined];
    const findLocalModule = (/** @type {string} */ specifier, /** @type {string} */ importer) => {
      const source = host.findLocalModule?.(specifier, importer);
      return source && patchSource(source, hunks);
    };
    // The previous tracer holds the scopes, and so the functions, of the previous code.
    tracer = createTracer(host.getCpuSeconds);
    defineGlobal("noughtsTracer", tracer);
    loader = new Loader({ ...host, findLocalModule }, tracer, setup.statement_timeout_seconds, timers);
    const files = setup.files.map((source) => patchSource(source, hunks));
    await loader.loadSources(files, loadListeners);
    state = new ProgramState(loader, preexistingGlobals);
    loader.isLoading = false;
    patchKey = JSON.stringify(hunks);
  }

  /** Returns the program's description, or `load_failure` if it does not parse. */
  async function loadProgram() {
    try {
      await loader.loadSources(setup.files, loadListeners);
    } catch (error) {
      return { load_failure: loader.describeFailure(error) };
    }
    state = new ProgramState(loader, preexistingGlobals);
    loader.isLoading = false;
    return {
      language: "javascript",
      top_level_failure: loader.firstFailure,
      is_repaired: loader.isRepaired,
      missing_modules: loader.missingPackages,
      ...state.describeProgram(),
    };
  }

  /** Restores the program's initial state, then applies the assignments, board and seed of `call`. @param {Call} call */
  function prepareCall(call) {
    for (const restoreVariable of state.restorers) restoreVariable();
    if (call.cache_id === undefined || call.cache_id !== cacheId)
      for (const clearCache of state.cacheClearers) clearCache();
    cacheId = call.cache_id;
    for (const [path, value] of call.assignments ?? []) state.variables.get(path)?.set?.(decodeValue(value));
    const [storedBoard] = (call.board_paths ?? []).map((path) => state.writeBoard(path, decodeValue(call.board)));
    namedValues.set("board", storedBoard ?? decodeValue(call.board));
    Object.assign(randomState, { state: Math.imul(call.seed ?? 0, 0x85ebca6b), isUsed: false });
    timers.length = 0;
  }

  /** Invokes `call.function` and fires its timers. A promise that stays pending yields undefined. @param {Call} call */
  async function invokeFunction(call) {
    let getOutcome = () => /** @type {unknown} */ (undefined);
    const result = state.callables.get(call.function)?.(call.args.map(decodeValue));
    if (!(result instanceof Promise) && timers.length === 0) return result;
    Promise.resolve(result).then(
      (value) => {
        getOutcome = () => value;
      },
      (error) => {
        getOutcome = () => {
          throw error;
        };
      },
    );
    for (let timerCount = 0; timerCount < MAX_TIMER_COUNT; timerCount++) await void timers.shift()?.();
    return getOutcome();
  }

  /**
   * Executes `call`. An exception or a timeout is returned as `failure`.
   * @param {Call} call
   * @returns {Promise<Reply>}
   */
  async function handleCall(call) {
    /** @type {Reply} */
    const reply = {};
    const startSeconds = host.getCpuSeconds();
    try {
      await selectPatch(call.patch ?? []);
      prepareCall(call);
      const defaultTimeout = call.is_probe
        ? setup.probe_timeout_seconds
        : setup.call_timeouts_seconds[call.empty_count];
      tracer.setTimeLimit(call.timeout_seconds ?? defaultTimeout);
      if (call.trace_request)
        tracer.startTracing(call.trace_request.function_names, call.trace_request.max_visit_count);
      reply.value = encodeValue(await invokeFunction(call));
    } catch (error) {
      reply.failure = loader.describeFailure(error);
    }
    if (call.trace_request) reply.trace = tracer.stopTracing();
    const boards = [...(call.board_paths ?? []).map((path) => state.getValue(path)), namedValues.get("board")];
    const isChanged = (/** @type {unknown} */ board) => JSON.stringify(board) !== JSON.stringify(call.board);
    reply.board = boards.map((board) => encodeValue(board)).find(isChanged);
    if (call.output_paths)
      reply.variables = Object.fromEntries(call.output_paths.map((path) => [path, encodeValue(state.getValue(path))]));
    const seconds = Math.round((host.getCpuSeconds() - startSeconds) * 1000) / 1000;
    return {
      ...reply,
      ...(randomState.isUsed && { used_randomness: true }),
      ...(seconds > 0 && { duration_seconds: seconds }),
    };
  }

  return { loadProgram, handleCall };
}
