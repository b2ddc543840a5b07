// Runs a Python game in the sandbox, and records the runs that the engine's checker requests.

import { callEngine } from "../../../engine/index.js";
import { collectReplies } from "../../sandbox.js";
import { startAdapterWorker } from "./adapter.js";

/** @typedef {import("../../../types").PendingRun} PendingRun */
/** @typedef {import("../../../types").RunMode} RunMode */
/** @typedef {import("../../../types").Source} Source */

export class GameSession {
  /** @type {import("../../../types").RecordedRuns} */ recording = { screens: [], runs: [] };
  /** The index in `recording.screens` of each screen's JSON. @type {Map<string, number>} */ screenIndices = new Map();
  /** @type {Map<RunMode, Worker>} */ workers = new Map();

  /** @param {Source} entryFile @param {Source[]} directoryFiles */
  constructor(entryFile, directoryFiles) {
    this.setup = { files: [entryFile], directory_files: directoryFiles };
  }

  close() {
    for (const worker of this.workers.values()) worker.terminate();
  }

  /** @param {RunMode} mode @param {string[]} tracedFunctions @param {AbortSignal} signal */
  async getWorker(mode, tracedFunctions, signal) {
    const runningWorker = this.workers.get(mode);
    if (runningWorker) return runningWorker;
    const worker = await startAdapterWorker(signal);
    this.workers.set(mode, worker);
    const options = {
      allows_memoization: mode !== "plain",
      traced_functions: mode === "traced" ? tracedFunctions : [],
    };
    await collectReplies(worker, { ...this.setup, ...options }, 1, "workshop.never-loads", signal);
    return worker;
  }

  /**
   * Executes and records those of `runs` that have the first one's mode, up to the first timeout. Only the first run is
   * certain to be needed, and the checker requests the others again.
   * @param {PendingRun[]} runs @param {string[]} tracedFunctions @param {AbortSignal} signal
   */
  async executeRuns(runs, tracedFunctions, signal) {
    const { mode } = runs[0];
    const batch = runs.filter((run) => run.mode === mode);
    const worker = await this.getWorker(mode, tracedFunctions, signal);
    const replies = await collectReplies(worker, { runs: batch }, batch.length, "workshop.silent", signal);
    for (const [index, { screen, seconds, needsNewWorker }] of replies.entries()) {
      const json = JSON.stringify(screen);
      const screenIndex = this.screenIndices.get(json) ?? this.recording.screens.push(screen) - 1;
      this.screenIndices.set(json, screenIndex);
      this.recording.runs.push([mode, batch[index].request, screenIndex, Number(seconds.toFixed(4))]);
      if (!needsNewWorker) continue;
      worker.terminate();
      this.workers.delete(mode);
      break;
    }
  }

  /**
   * Repeats the engine's check until it needs no more runs.
   * @param {Omit<import("../../../types").GameCheckRequest, "recording">} fields
   * @param {AbortSignal} signal
   * @param {(runCount: number) => void} [onProgress]
   */
  async runCheck(fields, signal, onProgress) {
    for (;;) {
      onProgress?.(this.recording.runs.length);
      const response = await callEngine("check-game", { ...fields, recording: this.recording }, signal);
      if (!("runs" in response)) return response;
      await this.executeRuns(response.runs, response.traced_functions, signal);
    }
  }
}
