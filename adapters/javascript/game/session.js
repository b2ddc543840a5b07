// Serves the checker's requests (see docs/internals/game-protocol.md). A run continues if the requested path extends
// it. Otherwise it is aborted, and a new run starts from the nearest snapshot.

import { readLine, writeReply } from "../node/pipe.js";
import { SnapshotAudit } from "./audit.js";
import { SnapshotCache, Step } from "./steps.js";

/** @typedef {{state: string, frames?: object[], text?: string} & Record<string, unknown>} Screen */

/** Thrown to unwind the stack of an aborted run. */
export const RUN_ABORTED = Symbol("abandoned");
/** A game that catches `RUN_ABORTED` and prompts again more often than this needs a new process. */
const MAX_ABORT_COUNT = 100;

const { process } = globalThis;
export const getUserCpuSeconds = () => process.cpuUsage().user / 1e6;

export class Session {
  /** @type {{files: {name: string, text: string, repaired_text: string | null}[], traced_functions: string[], allows_memoization?: boolean}} */
  setup = JSON.parse(readLine());
  request = readLine();
  /** The state before the game starts. */
  root = new Step();
  path = this.root.resolveRequest(this.request);
  /** The step that this run is executing. */
  step = this.root;
  snapshotCache = new SnapshotCache();
  audit = new SnapshotAudit();
  isAborted = false;
  /** Whether this run began at a snapshot. */
  isResumed = false;
  /** Whether the game has waited for input at a point where no snapshot is possible. */
  needsReplays = false;
  /** Called with the seed at the start of each step. @type {((seed: number) => void)[]} */
  stepListeners = [];
  /** Called at the end of each step. They may abort the run. @type {(() => void)[]} */
  pauseListeners = [];
  /** Called at the end of each step to add fields to its screen. @type {((screen: Screen) => void)[]} */
  screenReporters = [];
  /**
   * Takes a snapshot. Returns the function that restores it, or null if none is possible.
   * @type {() => (() => void) | null}
   */
  saveState = () => null;
  abortCount = 0;
  stepStartSeconds = 0;

  /** False in a process that confirms a fault or traces a search, which uses neither snapshots nor memoization. */
  get allowsOptimizations() {
    return this.setup.allows_memoization !== false && this.setup.traced_functions.length === 0;
  }

  /** Whether the current step is the last one of the request. */
  get isRequestedStep() {
    return this.step === this.path.at(-1);
  }

  /** Whether the current step's screen is already recorded. */
  get isReplay() {
    return this.step.screen !== undefined;
  }

  get nearestSnapshot() {
    return this.path.findLast((step) => step.restore && !this.audit.pendingAudit) ?? this.root;
  }

  /** Restores the nearest snapshot. Returns whether that is the root, so that the game must be started. */
  beginRun() {
    this.step = this.nearestSnapshot;
    this.step.restore?.();
    Object.assign(this, { isAborted: false, abortCount: 0, isResumed: this.step !== this.root });
    return !this.isResumed;
  }

  advanceStep() {
    this.step = this.path[this.step.depth + 1];
    this.stepStartSeconds = getUserCpuSeconds();
    for (const listener of this.stepListeners) listener(this.step.seed * 4099 + this.step.salt);
    return this.step.input;
  }

  /**
   * Returns the next input, or throws `RUN_ABORTED`.
   * @param {"typing" | "clicking"} state
   * @param {{describe?: () => object, isIdle?: boolean}} options `isIdle` means that no game function is on the stack.
   */
  waitForInput(state, { describe: describeScreen, isIdle = false } = {}) {
    if (!isIdle) this.step.restore = null;
    if (!this.isAborted && this.serveRequests(state, describeScreen)) return this.advanceStep();
    if (++this.abortCount > MAX_ABORT_COUNT) this.sendReply('{"state":"needs-restart"}');
    throw RUN_ABORTED;
  }

  /** @param {"ended" | "failed"} state */
  endGame(state) {
    if (this.isAborted) return;
    Object.assign(this.step, { isTerminal: true, restore: null });
    this.serveRequests(state);
  }

  /**
   * Serves requests from recorded screens. Returns true when one needs this run's next step, or false for a new run.
   * @param {string} state
   * @param {() => object} [describeScreen]
   */
  serveRequests(state, describeScreen) {
    for (const listener of this.pauseListeners) listener();
    if (!this.isAborted && !this.isReplay) this.recordScreen({ state, ...describeScreen?.() });
    if (this.isAborted) return false;
    for (;;) {
      const screen = this.path[this.path.length - 1].screen;
      if (screen === undefined && !this.path.some((step) => step.isTerminal)) break;
      this.audit.pendingAudit = undefined;
      this.sendReply(screen ?? '{"state":"ended"}');
    }
    const { step } = this;
    const canContinue =
      this.path[step.depth] === step && !this.isRequestedStep && this.nearestSnapshot.depth <= step.depth;
    if (step.restore === undefined && (canContinue || step.isExpensive)) step.restore = this.saveState();
    this.needsReplays ||= canContinue && !step.restore && this.allowsOptimizations;
    this.snapshotCache.markUsed([step, ...this.path]);
    this.isAborted = !canContinue;
    return canContinue;
  }

  /** @param {Screen} screen */
  recordScreen(screen) {
    const { step, audit } = this;
    const nowSeconds = getUserCpuSeconds();
    screen.duration_seconds = nowSeconds - this.stepStartSeconds;
    for (const reporter of this.screenReporters) reporter(screen);
    if (audit.pendingAudit?.step === step) {
      if (!audit.finishAudit(screen, nowSeconds)) return this.disableSnapshots();
    } else if (this.isResumed && audit.tryBeginAudit(step, screen, nowSeconds)) {
      Object.assign(step, { isTerminal: false, cachedResults: {} });
      this.isAborted = true;
      return;
    }
    // Only a request's last step is traced.
    if (this.setup.traced_functions.length > 0 && !this.isRequestedStep) return;
    step.seconds = nowSeconds - this.stepStartSeconds;
    step.screen = JSON.stringify(screen, (_, value) => value?.toWellFormed?.() ?? value);
    if (!screen.used_randomness) step.shareAcrossSeeds();
  }

  /** Discards every recorded step, since it may depend on an incorrect snapshot, and takes no further snapshots. */
  disableSnapshots() {
    this.root = Object.assign(new Step(), { restore: this.root.restore });
    Object.assign(this, { path: this.root.resolveRequest(this.request), saveState: () => null, isAborted: true });
  }

  /** @param {string} screen */
  sendReply(screen) {
    writeReply(screen);
    this.request = readLine();
    this.path = this.root.resolveRequest(this.request);
  }
}
