// Runs a bot in the sandbox, and executes the calls that the engine's checker requests.

import { callEngine } from "../../engine/index.js";
import { collectReplies } from "../sandbox.js";
import { showProgress } from "./progress.js";

/** @typedef {import("../../types").Call} Call */
/** @typedef {import("../../types").Reply} Reply */
/** @typedef {import("../../types").Report} Report */
/** @typedef {import("../../types").Description} Description */
/** @typedef {import("../../types").Source} Source */
/** @typedef {Omit<import("../../types").CheckRequest, "replies">} CheckFields */

/** The shorter timeouts of the calls that confirm and diagnose an earlier timeout, by their number of empty cells. */
const CONFIRMATION_TIMEOUTS_SECONDS = [2, 2, 2, 2, 2, 2, 2, 10, 10, 10];
/** The search for a fix is abandoned after this long, and the report is shown without one. */
const FIX_TIMEOUT_SECONDS = 120;

/**
 * Returns `report` with the fix that `findFix` finds in time, if it is flawed.
 * @param {Report} report
 * @param {AbortSignal} signal
 * @param {(signal: AbortSignal) => Promise<Report>} findFix Repeats the check with a search for a fix. Its signal also aborts at the timeout.
 * @returns {Promise<Report>}
 */
export async function addFix(report, signal, findFix) {
  if (report.verdict !== "flawed") return report;
  showProgress({ key: "any-bot.progress.fix", args: { summary: report.summary } });
  try {
    return await findFix(AbortSignal.any([signal, AbortSignal.timeout(FIX_TIMEOUT_SECONDS * 1000)]));
  } catch {
    // A candidate may hang or crash its worker. That does not affect the verdict.
    signal.throwIfAborted();
    return report;
  }
}

/** A bot in a worker, with a log of its calls and replies. */
export class BotSession {
  /** @type {import("./judged-function.js").Exchange[][]} */ batches = [];
  /** @type {Worker | undefined} */ worker;

  /**
   * @param {() => Promise<Worker>} startWorker Starts the call adapter of the bot's language.
   * @param {{files: Source[], call_timeouts_seconds: number[]} & Record<string, unknown>} setup The call protocol's setup.
   * @param {AbortSignal} signal
   */
  constructor(startWorker, setup, signal) {
    this.startWorker = startWorker;
    this.setup = setup;
    this.signal = signal;
  }

  /** Loads the bot in a new worker. @returns {Promise<Description>} */
  async loadBot() {
    this.close();
    this.worker = await this.startWorker();
    const hasTimedOut = this.batches
      .flat()
      .some(({ call, reply }) => !call.is_probe && !call.patch && reply.failure?.kind === "timeout");
    const setup = { ...this.setup, ...(hasTimedOut && { call_timeouts_seconds: CONFIRMATION_TIMEOUTS_SECONDS }) };
    return (await collectReplies(this.worker, setup, 1, "workshop.never-loads", this.signal))[0];
  }

  close() {
    this.worker?.terminate();
  }

  /** @param {Call[]} calls @returns {Promise<Reply[]>} */
  async makeCalls(calls, signal = this.signal) {
    if (calls[0]?.is_isolated) await this.loadBot();
    if (calls.length === 0 || !this.worker) return [];
    return collectReplies(this.worker, { calls }, calls.length, "workshop.silent", signal);
  }

  /**
   * Executes the calls that `askEngine` requests until it returns a final response.
   * @template {object} T
   * @param {(replies: Reply[][]) => Promise<T | {calls: Call[]}>} askEngine
   * @returns {Promise<T>}
   */
  async runRequest(askEngine, signal = this.signal) {
    for (;;) {
      const response = await askEngine(this.batches.map((batch) => batch.map(({ reply }) => reply)));
      if (!("calls" in response)) return response;
      const replies = await this.makeCalls(response.calls, signal);
      this.batches.push(replies.map((reply, index) => ({ call: response.calls[index], reply })));
    }
  }

  /** Continues the check that `batches` has begun. @param {CheckFields} fields @returns {Promise<Report>} */
  runCheck(fields, signal = this.signal) {
    return this.runRequest((replies) => callEngine("check", { ...fields, replies }, signal), signal);
  }

  /**
   * Checks the function that chooses a move, and looks for a fix if it is flawed.
   * @param {CheckFields} fields @param {Source[]} files The unprocessed files, which a fix may change.
   */
  async checkFunction(fields, files) {
    this.batches = [];
    showProgress({ key: "any-bot.progress.function" });
    const report = await this.runCheck(fields);
    return addFix(report, this.signal, (signal) => this.runCheck({ ...fields, files }, signal));
  }
}
