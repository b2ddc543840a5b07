// "Check any bot": checks a pasted or dropped program with the engine's checker, in the sandbox.

import { callEngine, InputError } from "../../engine/index.js";
import { loadPython } from "../../python/index.js";
import { WorkerError } from "../sandbox.js";
import { selectLanguage, selectScripts } from "./file-selection.js";
import { adaptMessages, rejectSyntaxError, requireFunction, validateFiles } from "./input-errors.js";
import { showProgress } from "./progress.js";
import { getCheckedName, parseProject } from "./project.js";

export { renderAssessment } from "./assessment.js";

/** @typedef {import("../../types").Source} Source */

/**
 * Loads the project `code`, and passes it to `useBot`. Throws `InputError` if there is nothing to check.
 * @template T @param {string} code @param {AbortSignal} signal
 * @param {(bot: {checker: typeof import("./javascript.js"), session: import("./session.js").BotSession, description: import("../../types").Description, files: Source[]}) => Promise<T>} useBot
 */
async function runWithBot(code, signal, useBot) {
  const project = parseProject(code);
  validateFiles(project);
  const selection = selectLanguage(project.map((file) => ({ name: getCheckedName(file), text: file.text })));
  const isPython = selection.language === "python";
  const files = isPython ? selection.files : selectScripts(selection.files);
  if (isPython) await loadPython(signal);
  const checker = await (isPython ? import("./python/index.js") : import("./javascript.js"));
  const { files: sources } = await callEngine("sources", { files }, signal);
  const session = checker.createSession(sources, signal);
  try {
    const description = await session.loadBot();
    rejectSyntaxError(description, sources, !project[0].name);
    return adaptMessages(await useBot({ checker, session, description, files }));
  } catch (error) {
    if (isPython && error instanceof WorkerError) {
      const lastLine = error.message.trim().split("\n").at(-1) ?? "";
      throw new InputError({ key: "any-bot.python-crashed", args: { error: lastLine } });
    }
    throw error instanceof InputError ? new InputError(adaptMessages(error.reason)) : error;
  } finally {
    session.close();
    showProgress();
  }
}

/** The checker's report on the project `code`. @param {string} code @param {AbortSignal} signal */
export const checkBot = (code, signal) =>
  runWithBot(code, signal, ({ checker, session, description, files }) =>
    checker.checkProgram(session, description, files),
  );

/** The bot's move in `game`. @param {string} code @param {import("../../types").GameRequest} game @param {AbortSignal} signal @returns {Promise<{cell: string}>} */
export const requestBotMove = (code, game, signal) =>
  runWithBot(code, signal, ({ session, description }) => {
    requireFunction(description);
    return session.runRequest((replies) => callEngine("bot-move", { description, replies, game }, signal));
  });
