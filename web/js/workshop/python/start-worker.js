// Starts the worker that judges Python.

import { startPythonWorker } from "../../python/index.js";

const MODULE_URLS = ["instrument", "lint", "monitor", "program"].map(
  (name) => new URL(`noughts_${name}.py`, import.meta.url),
);

/** @param {AbortSignal} signal */
export const startJudgeWorker = (signal) =>
  startPythonWorker(new URL("worker.js", import.meta.url), MODULE_URLS, signal);
