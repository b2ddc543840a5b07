// Runs a learner's code in the sandbox: a step with the judge, and a pasted bot with the engine's checker.

import { InputError } from "../engine/index.js";
import { checkBot, requestBotMove } from "./any-bot/index.js";
import { codeLanguage } from "./code-language.js";
import { formatPosition, getCellIndex } from "./diagram.js";
import { collectReplies, startWorker } from "./sandbox.js";
import { getCode } from "./saved-work.js";
import { getEarlierSteps } from "./tasks.js";

/** @typedef {import("./tasks.js").Task} Task */
/** @typedef {import("./judge/types").Step} Step */

/** @param {Step} step @param {string} text @returns {import("./judge/types").StepCode[]} */
export const collectStepCodes = (step, text) => [
  ...getEarlierSteps(step).map((earlierStep) => ({ step: earlierStep, text: getCode(earlierStep) })),
  { step, text },
];

/** @param {{stepCodes: import("./judge/types").StepCode[], cells?: string[]}} request @param {AbortSignal} signal */
async function runJudge(request, signal) {
  const worker =
    codeLanguage === "python"
      ? await (await import("./python/start-worker.js")).startJudgeWorker(signal)
      : await startWorker(new URL("javascript/worker.js", import.meta.url));
  try {
    return (await collectReplies(worker, request, 1, "workshop.silent", signal))[0];
  } finally {
    worker.terminate();
  }
}

/** @param {Task} task @param {string} code @param {AbortSignal} signal @returns {Promise<Omit<import("./state.js").Outcome, "digest">>} */
export async function runCheck(task, code, signal) {
  try {
    if (task !== "any") return { report: await runJudge({ stepCodes: collectStepCodes(task, code) }, signal) };
    return { assessment: await checkBot(code, signal) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { refusal: error.reason };
  }
}

/** @param {Task} task @param {string} code @param {string[]} cells @param {AbortSignal} signal @returns {Promise<import("./judge/types").Reply>} */
export async function runMove(task, code, cells, signal) {
  try {
    if (task !== "any") return await runJudge({ stepCodes: collectStepCodes(task, code), cells }, signal);
    const game = { start: formatPosition(cells), first: "x" };
    const { cell } = await requestBotMove(code, game, signal);
    return { cell: getCellIndex(cell), logs: [] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { failure: { fact: { text: [error.reason] } }, logs: [] };
  }
}
