// Checks a JavaScript bot: calls its function, and analyses whether the game around it plays that function's moves.

import { InputError } from "../../engine/index.js";
import { createMessage } from "../judge/format.js";
import { startWorker } from "../sandbox.js";
import { requireFunction } from "./input-errors.js";
import { describeJudgedFunction, findLevelVariable, selectTestExchanges } from "./judged-function.js";
import { BotSession } from "./session.js";
import { GameUsage } from "./usage/index.js";

/** @typedef {import("../../types").Description} Description */
/** @typedef {import("../../types").Report} Report */
/** @typedef {import("../../types").Source} Source */

/** CPU seconds for each top-level statement, for a probe call, and for a call by its number of empty cells. */
const TIMEOUTS = {
  statement_timeout_seconds: 1,
  probe_timeout_seconds: 1,
  call_timeouts_seconds: [10, 10, 10, 10, 10, 10, 10, 30, 30, 30],
};
const WORKER_URL = new URL("../../../../adapters/javascript/calls/worker-host.js", import.meta.url);

/** @param {Source[]} sources @param {AbortSignal} signal */
export const createSession = (sources, signal) =>
  new BotSession(() => startWorker(WORKER_URL), { files: sources, ...TIMEOUTS }, signal);

/**
 * Checks one function of `description`. Returns an error if it is perfect but the game may not play its moves.
 * @param {BotSession} session @param {Description} description @param {GameUsage} usage @param {Source[]} files
 * @returns {Promise<{report: Report} | {usageError: InputError, isUncalled?: boolean}>}
 */
async function checkFunction(session, description, usage, files) {
  const report = await session.checkFunction({ description, is_game: usage.isGame }, files);
  if (!usage.isGame || report.verdict !== "perfect") return { report };
  const judgedFunction = describeJudgedFunction(selectTestExchanges(session.batches), description);
  const createUsageError = (/** @type {string} */ reason, /** @type {Record<string, string | number>} */ args) =>
    new InputError(createMessage(`usage.${reason}`, { call: judgedFunction.signature, ...args }));
  const result = usage.analyze(judgedFunction);
  if ("reason" in result) {
    const usageError = createUsageError(result.reason, result.line ? { line: usage.formatLine(result.line) } : {});
    return { usageError, isUncalled: result.reason === "uncalled" };
  }
  const name = await findLevelVariable(description, judgedFunction, result, (calls) => session.makeCalls(calls));
  return name ? { usageError: createUsageError("level", { name }) } : { report };
}

/**
 * Returns the checker's report. A game is perfect only if it plays the judged function's moves.
 * @param {BotSession} session @param {Description} description @param {Source[]} files The unprocessed files.
 */
export async function checkProgram(session, description, files) {
  requireFunction(description);
  const usage = new GameUsage(session.setup.files, files.map(({ text }) => text).join("\n"));
  const result = await checkFunction(session, description, usage, files);
  if ("report" in result) return result.report;
  if (!result.isUncalled) throw result.usageError;
  // The game may call another function, as the workshop's own game does once it has alpha-beta.
  const functions = usage.filterReachable(description.functions);
  const retry = await checkFunction(session, { ...description, functions }, usage, []).catch((error) => {
    throw error instanceof InputError ? result.usageError : error;
  });
  if ("report" in retry && retry.report.verdict === "perfect") return retry.report;
  throw result.usageError;
}
