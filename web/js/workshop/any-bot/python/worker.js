// Runs a Python adapter in the page's worker. The first message is its setup, and each later one a batch of calls or
// of game runs. `null` ends a batch early.

import { createCpuClock } from "../../../../../adapters/javascript/calls/cpu-clock.js";
import { HEARTBEAT } from "../../../../../adapters/javascript/calls/watchdog.js";
import { getPyodide } from "../../../python/runtime.js";

/** Python polls for signals very often, so only one poll in this many reads the clock. */
const POLLS_PER_CLOCK_READ = 64;
/** A program that swallows its timeout for this long gets no more heartbeats, so the page's watchdog stops it. */
const MAX_OVERRUN_SECONDS = 5;

const sendMessage = postMessage.bind(globalThis);
/** The emulated `setitimer`, in CPU seconds. `firstExpiry` stays when the timer repeats. */
const timer = { expiry: Infinity, firstExpiry: Infinity, interval: 0 };
/** The game run in progress. @type {{deadline: number, timeoutSeconds: number} | undefined} */
let activeRun;
let [cpuSeconds, pollCount] = [0, 0];
/** @type {(request: string) => string} */
let handleRequest;

const getCpuSeconds = createCpuClock(performance.now.bind(performance), () => {
  if (cpuSeconds < timer.firstExpiry + MAX_OVERRUN_SECONDS) sendMessage(HEARTBEAT);
});

/**
 * Implements `signal.setitimer`, and so returns the previous delay and interval.
 * @param {number} _timerKind @param {number} seconds 0 stops the timer.
 */
function setTimer(_timerKind, seconds, interval = 0) {
  const now = getCpuSeconds();
  const previousSetting = timer.expiry === Infinity ? [0, 0] : [Math.max(timer.expiry - now, 1e-6), timer.interval];
  const expiry = seconds > 0 ? now + seconds : Infinity;
  Object.assign(timer, { expiry, firstExpiry: expiry, interval });
  return previousSetting;
}

/** Returns whether the timer has expired. Reports a game run that has timed out, for which the page ends the worker. */
function pollTimers() {
  if (++pollCount % POLLS_PER_CLOCK_READ !== 0) return false;
  cpuSeconds = getCpuSeconds();
  if (activeRun && cpuSeconds > activeRun.deadline) {
    const { timeoutSeconds } = activeRun;
    const failure = { kind: "timeout", message: `${Math.round(timeoutSeconds * 10) / 10} s` };
    sendMessage({ screen: { state: "failed", failure }, seconds: timeoutSeconds, needsNewWorker: true });
    sendMessage(null);
    activeRun = undefined;
  }
  if (cpuSeconds < timer.expiry) return false;
  timer.expiry = timer.interval > 0 ? cpuSeconds + timer.interval : Infinity;
  return true;
}

/** @param {object} setup */
function startAdapter(setup) {
  Object.assign(globalThis, { postMessage() {}, close() {} });
  const pyodide = getPyodide();
  const host = pyodide.pyimport("noughts_page");
  const timerSignal = host.install_host(getCpuSeconds, setTimer);
  // Pyodide polls element 0 for a signal number. An accessor needs no second thread, and so no shared memory.
  const signalBuffer = Object.defineProperty({}, 0, { get: () => (pollTimers() ? timerSignal : 0), set() {} });
  pyodide.setInterruptBuffer(/** @type {Int32Array} */ (signalBuffer));
  const [reply, handler] = host.start_adapter(JSON.stringify(setup));
  handleRequest = handler.copy();
  sendMessage(JSON.parse(reply));
}

/** @param {import("../../../types").Call[]} calls */
function executeCalls(calls) {
  for (const call of calls) {
    const reply = JSON.parse(handleRequest(JSON.stringify(call)));
    sendMessage(reply);
    // One timeout is enough for a verdict.
    if (reply.failure?.kind === "timeout" && !call.patch) return sendMessage(null);
  }
}

/** @param {import("../../../types").PendingRun[]} runs */
function executeRuns(runs) {
  for (const { request, timeout_seconds: timeoutSeconds } of runs) {
    const startSeconds = getCpuSeconds();
    activeRun = { deadline: startSeconds + timeoutSeconds, timeoutSeconds };
    const { duration_seconds: _, ...screen } = JSON.parse(handleRequest(request));
    activeRun = undefined;
    sendMessage({ screen, seconds: getCpuSeconds() - startSeconds });
  }
}

addEventListener("message", ({ data }) => {
  try {
    if (data.calls) executeCalls(data.calls);
    else if (data.runs) executeRuns(data.runs);
    else startAdapter(data);
  } catch (error) {
    if (!(error instanceof getPyodide().ffi.PythonError)) throw error;
    // Its message is empty, because the adapters redirect `sys.stderr`.
    throw new Error(getPyodide().runPython('import sys, traceback; "".join(traceback.format_exception(sys.last_exc))'));
  }
});
