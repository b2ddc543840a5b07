// A game's virtual time: timers fire in order, without real delays.
import { installClocks } from "../calls/time.js";
import { getCpuSeconds } from "../node/runtime.js";
import { defineGlobals } from "./globals.js";
import { installSeededRandom } from "./random.js";
import { getUserCpuSeconds } from "./session.js";

/** @typedef {{id: number, dueMs: number, delayMs: number, intervalMs: number | null, isPeriodic: boolean, callback: Function, args: unknown[]}} Timer */

const FRAME_MS = 1000 / 60;
/** An animation that changes nothing for this long is assumed to be infinite. */
const IDLE_TIMEOUT_MS = 1500;
/** The same limit in CPU time, since some games run a search in every frame. */
const IDLE_CPU_SECONDS = 0.3;
/** After this many moves, the idle timeout shrinks to about twice the longest pause that was observed. */
const CALIBRATION_MOVE_COUNT = 25;
/** The simulated delay before each input. A game may ignore a click that follows another too quickly. */
const INPUT_DELAY_MS = 2000;
/** A slow timer that a step starts may be a countdown, and is awaited for this long. */
const COUNTDOWN_WINDOW_MS = 3500;
const MIN_COUNTDOWN_DELAY_MS = 100;
const MAX_TICK_COUNT = 20_000;

const { Map: NativeMap, Promise: NativePromise, Math: NativeMath, setImmediate: nativeSetImmediate } = globalThis;

let observedMoveCount = 0;
let maxPauseMs = 0;
/** The calls of `runUntilIdle` in this step. A step that navigates has several. */
let idleWaitCount = 0;
/** The id of the last timer that was created before this step. */
let previousStepTimerId = 0;

export class VirtualClock {
  nowMs = 0;
  /** The sum of the input delays. It advances `Date`, but not the timers. */
  totalInputDelayMs = 0;
  lastTimerId = 0;
  /** @type {Map<number, Timer>} */
  timers = new NativeMap();
  /** @type {Function | null} */
  runningCallback = null;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    this.installTimers();
    this.installDate();
    installSeededRandom(session);
    session.stepListeners.push(() => {
      this.totalInputDelayMs += INPUT_DELAY_MS;
      idleWaitCount = 0;
      previousStepTimerId = this.lastTimerId;
    });
  }

  /** @param {Function | string} callback @param {unknown} delay @param {{isInterval?: boolean, isPeriodic?: boolean, args?: unknown[]}} options */
  scheduleTimer(callback, delay, { isInterval = false, isPeriodic = isInterval, args = [] } = {}) {
    const delayMs = NativeMath.max(Number(delay) || 0, isInterval ? 4 : 0);
    // biome-ignore lint/security/noGlobalEval: a timer's callback may be a string of code
    const callable = typeof callback === "string" ? () => globalThis.eval(callback) : callback;
    const id = ++this.lastTimerId;
    if (typeof callable === "function") {
      const timer = {
        id,
        dueMs: this.nowMs + delayMs,
        delayMs,
        intervalMs: isInterval ? delayMs : null,
        isPeriodic: isPeriodic || callable === this.runningCallback,
      };
      this.timers.set(id, { ...timer, callback: callable, args });
    }
    return id;
  }

  /** The callback and arguments of each pending timer. */
  get pendingCallbacks() {
    return [...this.timers.values()].map(({ callback, args }) => [callback, args]);
  }

  installTimers() {
    const cancelTimer = (/** @type {number} */ id) => void this.timers.delete(id);
    /** @typedef {(callback: Function, delay?: number, ...args: unknown[]) => number} Scheduler */
    /** @type {Record<string, Scheduler>} */
    const schedulers = {
      setTimeout: (callback, delay, ...args) => this.scheduleTimer(callback, delay, { args }),
      setInterval: (callback, delay, ...args) => this.scheduleTimer(callback, delay, { args, isInterval: true }),
      setImmediate: (callback, ...args) => this.scheduleTimer(callback, 0, { args }),
      requestIdleCallback: (callback) => this.scheduleTimer(callback, 1),
      requestAnimationFrame: (callback) =>
        this.scheduleTimer(callback, FRAME_MS, { args: [performance.now() + FRAME_MS], isPeriodic: true }),
    };
    defineGlobals({
      ...schedulers,
      clearTimeout: cancelTimer,
      clearInterval: cancelTimer,
      clearImmediate: cancelTimer,
      cancelAnimationFrame: cancelTimer,
    });
  }

  /** The clocks also advance with CPU time, so that a search with a time budget does the same work under any load. */
  installDate() {
    const startSeconds = getCpuSeconds();
    installClocks(() => this.nowMs + this.totalInputDelayMs + 1000 * (getCpuSeconds() - startSeconds));
  }

  /**
   * Fires timers until the game's display stops changing.
   * @param {number} horizonMs Later timers are assumed to be inactivity timeouts, and do not fire.
   * @param {() => boolean} hasChanged Returns whether the display has changed since the last call.
   * @param {(callback: Function) => void} runGuarded Runs a callback and reports its errors.
   */
  async runUntilIdle(horizonMs, hasChanged, runGuarded) {
    const { session } = this;
    const [{ step }, deadlineMs] = [session, this.nowMs + horizonMs];
    const key = `ticks ${idleWaitCount++}`;
    const recordedTickCount = session.isReplay ? step.cachedResults[key] : undefined;
    const isMove = recordedTickCount === undefined && !/^(control|$)/.test(step.input);
    const idleTimeoutMs =
      isMove && ++observedMoveCount > CALIBRATION_MOVE_COUNT ? 2 * maxPauseMs + 4 * FRAME_MS : IDLE_TIMEOUT_MS;
    const isCountdown = (/** @type {Timer} */ timer) =>
      timer.delayMs >= MIN_COUNTDOWN_DELAY_MS &&
      timer.id > previousStepTimerId &&
      timer.dueMs <= deadlineMs - horizonMs + COUNTDOWN_WINDOW_MS;
    let lastActivity = { tick: 0, timeMs: this.nowMs, cpuSeconds: 0 };
    let tick = 0;
    for (; tick < MAX_TICK_COUNT; tick++) {
      await new NativePromise(nativeSetImmediate);
      if (session.isAborted || tick === recordedTickCount) return;
      const dueTimers = [...this.timers.values()].filter((timer) => timer.dueMs <= deadlineMs);
      if (recordedTickCount === undefined) {
        if (hasChanged() || dueTimers.some((timer) => !timer.isPeriodic)) {
          maxPauseMs = NativeMath.max(maxPauseMs, this.nowMs - lastActivity.timeMs);
          lastActivity = { tick: tick + 1, timeMs: this.nowMs, cpuSeconds: 0 };
        }
        if (tick === lastActivity.tick + 2) lastActivity.cpuSeconds = getUserCpuSeconds();
        const isOverCpuBudget =
          tick > lastActivity.tick + 3 && getUserCpuSeconds() - lastActivity.cpuSeconds > IDLE_CPU_SECONDS;
        const isIdle =
          this.nowMs - lastActivity.timeMs > NativeMath.min(idleTimeoutMs, IDLE_TIMEOUT_MS) &&
          !dueTimers.some(isCountdown);
        if (isIdle || isOverCpuBudget) break;
      }
      if (dueTimers.length === 0) break;
      this.fireTimer(
        dueTimers.reduce((earliest, timer) => (timer.dueMs < earliest.dueMs ? timer : earliest)),
        runGuarded,
      );
    }
    if (step === session.step) step.cachedResults[key] = tick;
  }

  /** @param {Timer} timer @param {(callback: Function) => void} runGuarded */
  fireTimer(timer, runGuarded) {
    this.nowMs = NativeMath.max(this.nowMs, timer.dueMs);
    if (timer.intervalMs === null) this.timers.delete(timer.id);
    else timer.dueMs = this.nowMs + timer.intervalMs;
    this.runningCallback = timer.callback;
    runGuarded(() => timer.callback.apply(globalThis, timer.args));
    this.runningCallback = null;
  }
}
