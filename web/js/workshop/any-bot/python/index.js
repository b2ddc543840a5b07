// Checks a Python program as the command line does: plays it if it is a game, and otherwise calls its function.

import { createMessage } from "../../judge/format.js";
import { selectGame, selectModules } from "../file-selection.js";
import { requireFunction } from "../input-errors.js";
import { showProgress } from "../progress.js";
import { addFix, BotSession } from "../session.js";
import { startAdapterWorker } from "./adapter.js";
import { GameSession } from "./game-session.js";

/** @typedef {import("../../../types").Description} Description */
/** @typedef {import("../../../types").Report} Report */
/** @typedef {import("../../../types").Source} Source */

/** CPU seconds for each top-level statement, for a probe call, and for a call by its number of empty cells. */
const TIMEOUTS = {
  statement_timeout_seconds: 2,
  probe_timeout_seconds: 1,
  call_timeouts_seconds: [4, 4, 4, 4, 4, 6, 15, 30, 90, 240],
};

/** @param {Source[]} sources @param {AbortSignal} signal */
export function createSession(sources, signal) {
  const { mainModule, siblingModules } = selectModules(sources);
  const setup = { files: [mainModule], sibling_modules: siblingModules, directory_files: sources, ...TIMEOUTS };
  return new BotSession(() => startAdapterWorker(signal), setup, signal);
}

/** @param {Source[]} gameSources @param {BotSession} session @param {Description} description */
async function checkGame(gameSources, { setup, signal }, description) {
  const game = new GameSession(gameSources[0], /** @type {Source[]} */ (setup.directory_files));
  const fields = { files: gameSources, description, is_fix_requested: false };
  try {
    const reportProgress = (/** @type {number} */ count) =>
      showProgress(createMessage("any-bot.progress.game", { count }));
    const response = await game.runCheck(fields, signal, reportProgress);
    if (!("report" in response)) return response;
    const report = await addFix(response.report, signal, async (fixSignal) => {
      const fixResponse = await game.runCheck({ ...fields, is_fix_requested: true }, fixSignal);
      return "report" in fixResponse ? fixResponse.report : response.report;
    });
    return { report };
  } finally {
    game.close();
  }
}

/**
 * Returns the checker's report. Throws `InputError` if there is no verdict.
 * @param {BotSession} session @param {Description} description @param {Source[]} files The unprocessed files.
 * @returns {Promise<Report>}
 */
export async function checkProgram(session, description, files) {
  const gameSources = selectGame(/** @type {Source[]} */ (session.setup.directory_files));
  const response = gameSources.length > 0 ? await checkGame(gameSources, session, description) : undefined;
  if (response && "report" in response) return response.report;
  const unplayedGame = response?.unplayed_game;
  if (!unplayedGame || unplayedGame.stage === "ended") requireFunction(description);
  return session.checkFunction({ description, is_game: false, unplayed_game: unplayedGame }, files);
}
