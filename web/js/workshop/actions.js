// The actions that change the workshop's state.

import { reloadWhenReachable } from "../connection.js";
import { createHtml } from "../dom.js";
import { createSignalFactory } from "../engine/index.js";
import { t } from "../language.js";
import { runTask, showNotice } from "../notice.js";
import { createSessionMap } from "../storage.js";
import { getEnumField, updateHistory, validateFields } from "../url-fragment.js";
import { findFaultEventIndex, listEvents, scrollToCall } from "./calls.js";
import * as languages from "./code-language.js";
import { getResult, getTurn, parseCells } from "./judge/oracle.js";
import {
  focusElement,
  renderAll,
  renderCallsPanel,
  renderProgress,
  resetLessonView,
  scrollToOutcome,
} from "./render.js";
import { collectStepCodes, runCheck, runMove } from "./runner.js";
import * as savedWork from "./saved-work.js";
import { getCurrentStatus, state } from "./state.js";
import { getEarlierSteps, STEPS, TASKS } from "./tasks.js";

/** @typedef {import("./tasks.js").Task} Task */

/** The latest outcome of each task. @type {ReturnType<typeof createSessionMap<import("./state.js").Outcome>>} */
const outcomes = createSessionMap("workshop-outcomes");
/** Aborted when the user leaves the screen. */
let screenSignal = new AbortController().signal;
/** Aborts the previous check or move, so that only one runs at a time. */
const startRun = createSignalFactory();
/** The work key of the code in the editor. @type {string | undefined} */
let shownWorkKey;
/** Imported when the screen is first opened. @type {typeof import("./editor.js")} */
let editor;

/** @type {import("../view").View["open"]} */
export async function open(address, signal) {
  screenSignal = signal;
  validateFields(address, ["task", "calls", "language"]);
  const languageNames = [languages.getDefaultCodeLanguage(), ...Object.keys(languages.CODE_LANGUAGE_NAMES)];
  const language = /** @type {import("./code-language.js").CodeLanguage} */ (
    getEnumField(address, "language", languageNames)
  );
  const requestedTask = address.has("task") ? /** @type {Task} */ (getEnumField(address, "task", TASKS)) : undefined;
  const modules = await Promise.all([
    languages.loadCourse(language),
    import("./editor.js"),
    import("./any-bot/file-editor.js"),
  ]).catch(() => undefined);
  if (!modules) return showNotice(() => t("error.load-failed"), reloadWhenReachable);
  signal.throwIfAborted();
  const [course, stepEditor, fileEditor] = modules;
  languages.selectCodeLanguage(language, course);
  savedWork.migratePassFlags();
  const task = requestedTask ?? TASKS.find((task) => savedWork.getPassStatus(task) !== "passed") ?? TASKS[0];
  editor = task === "any" ? fileEditor : stepEditor;
  const workKey = savedWork.getWorkKey(task);
  const outcome = outcomes.get(workKey);
  const tree = address.has("calls") ? outcome?.report?.tree : undefined;
  const isNewTask = shownWorkKey !== undefined && workKey !== shownWorkKey;
  shownWorkKey = workKey;
  const wasShowingCalls = state.eventIndex !== undefined && !isNewTask;
  const eventIndex = tree && listEvents(tree).length - 1;
  Object.assign(state, {
    task,
    code: savedWork.getCode(task),
    isChecking: false,
    outcome,
    eventIndex,
    testGame: undefined,
  });
  updateHistory({ view: "workshop", task, language, calls: tree !== undefined }, "replace");
  const hadFocus = document.activeElement?.closest("#feedback, #calls");
  editor.showCode(workKey, state.code, { onEdit: handleEdit, onCheck: checkCode }, language);
  redraw();
  if (isNewTask) resetLessonView();
  if (tree) scrollTo(0, 0);
  if (state.eventIndex === undefined && wasShowingCalls) scrollToOutcome();
  if (hadFocus) focusElement(tree ? "#calls-tree" : wasShowingCalls ? "#feedback" : "#teaching");
  if (tree) scrollToCall(findFaultEventIndex(tree) < 0 ? ".current" : ".wrong");
  if (language === "python" && task !== "any")
    runTask(async () => (await import("../python/index.js")).loadPython(signal));
}

export const redraw = () => editor && renderAll(editor);

/** Renders the changes that another tab has stored. */
export const handleStorageChange = () => editor && !screenSignal.aborted && renderProgress(editor);

/** @param {string} code @param {string} replacedCode */
function handleEdit(code, replacedCode = state.code) {
  const wasSaved = !savedWork.hasUnsavedWork();
  state.code = code;
  savedWork.saveCode(state.task, code, replacedCode);
  if (wasSaved && savedWork.hasUnsavedWork()) showNotice(() => t("workshop.unsaved"));
  renderProgress(editor);
}

/**
 * Also saves the previous code as a backup, since the editor's undo history does not survive a reload.
 * @param {string} code
 */
function replaceCode(code) {
  const previousCode = state.code;
  editor.replaceCode(code);
  savedWork.saveBackup(state.task, previousCode);
  renderProgress(editor);
}

export const resetCode = () => replaceCode(savedWork.getStarterCode(state.task));
export const insertSolution = () => state.task !== "any" && replaceCode(languages.getSolution(state.task));
/** @param {boolean} isOutdent */
export const shiftSelectedLines = (isOutdent) => editor.shiftSelectedLines(isOutdent);
export const undoEdit = () => editor.undoEdit();

/** @param {number} line */
export function goToLine(line) {
  if (state.eventIndex !== undefined) {
    state.eventIndex = undefined;
    updateHistory({ view: "workshop", task: state.task, language: languages.codeLanguage }, "push");
    renderCallsPanel();
  }
  editor.goToLine(line);
}

export const restoreOtherVersion = () =>
  replaceCode(savedWork.getOtherVersions(state.task, state.code)[0] ?? state.code);

export const discardOtherVersion = () => handleEdit(state.code, savedWork.getOtherVersions(state.task, state.code)[0]);

/**
 * Checks the `code` of `task`, and stores the outcome and the pass status.
 * @param {Task} task
 * @param {string} code
 * @param {AbortSignal} signal
 */
async function checkAndSave(task, code, signal) {
  const digest = savedWork.computeProgramDigest(task, code);
  const outcome = { digest, ...(await runCheck(task, code, signal)) };
  const hasPassed = outcome.report?.passed || outcome.assessment?.verdict === "perfect";
  outcomes.set(savedWork.getWorkKey(task), outcome);
  // A step that could not be run, as when Python fails to load, keeps its status.
  if (outcome.refusal && task !== "any") return outcome;
  const earlierStep = outcome.report?.earlier;
  savedWork.setPassedDigest(earlierStep ?? task, hasPassed ? digest : undefined);
  if (earlierStep) savedWork.invalidatePass(task);
  return outcome;
}

/**
 * Returns the steps to check again after `task` passes: its unpassed prerequisites, and later steps whose pass is
 * outdated.
 * @param {Task} task
 */
const getStepsToRecheck = (task) =>
  STEPS.filter((step) => step !== task).filter((step) =>
    getEarlierSteps(task).includes(step) ? getCurrentStatus(step) !== "passed" : getCurrentStatus(step) === "changed",
  );

export function checkCode() {
  return runTask(async () => {
    const [{ task, code }, signal] = [state, startRun(screenSignal)];
    Object.assign(state, { isChecking: true, outcome: undefined, testGame: undefined });
    renderProgress(editor);
    try {
      const outcome = await checkAndSave(task, code, signal);
      state.outcome = outcome;
      if (outcome.report?.passed === false) savedWork.recordAttempt(task, code);
      for (const step of outcome.report?.passed ? getStepsToRecheck(task) : []) {
        renderProgress(editor);
        await checkAndSave(step, savedWork.getCode(step), signal);
      }
    } finally {
      if (!signal.aborted) finishChecking();
    }
  });
}

function finishChecking() {
  state.isChecking = false;
  renderProgress(editor);
  scrollToOutcome();
}

export function stopCheck() {
  startRun(screenSignal);
  state.outcome ??= {
    digest: savedWork.computeProgramDigest(state.task, state.code),
    refusal: { key: "workshop.stopped" },
  };
  finishChecking();
}

/** @param {(eventIndex: number, tree: import("./judge/types").CallNode) => number} selectIndex */
export function goToEvent(selectIndex) {
  const tree = state.outcome?.report?.tree;
  if (!tree || state.eventIndex === undefined) return;
  state.eventIndex = Math.max(0, Math.min(selectIndex(state.eventIndex, tree), listEvents(tree).length - 1));
  renderCallsPanel();
  scrollToCall(".current");
}

/** @param {import("./state.js").TestGame} testGame */
function showTestGame(testGame) {
  Object.assign(state, { testGame, isChecking: false });
  renderProgress(editor);
  scrollToOutcome();
}

export function startTestGame() {
  startRun(screenSignal);
  showTestGame({ cells: parseCells(".........") });
  focusElement('#test-game-board [tabindex="0"]');
}

/** @param {number} cell */
export function playCell(cell) {
  const cells = state.testGame?.cells;
  if (cells?.[cell] !== "" || getTurn(cells) !== "X" || getResult(cells) !== null) return;
  showTestGame({ cells: cells.with(cell, "X"), lastMove: cell });
  requestMove();
}

/** Uses the editor's current code, so that a move can be retried after a fix. */
export function requestMove() {
  return runTask(async () => {
    const { task, code, testGame } = state;
    if (!testGame || getResult(testGame.cells) !== null) return;
    const { cells, lastMove } = testGame;
    showTestGame({ cells, lastMove });
    const reply = await runMove(task, code, cells, startRun(screenSignal));
    const { cell } = reply;
    showTestGame(
      cell === undefined ? { cells, lastMove, reply, code } : { cells: cells.with(cell, "O"), lastMove: cell, reply },
    );
  });
}

/** Downloads a standalone game. It uses `alphaBeta` if that step has passed, and otherwise `computerMove`. */
export function downloadGame() {
  return runTask(async () => {
    const lastStep = getCurrentStatus("alphaBeta") === "passed" ? "alphaBeta" : "computerMove";
    const stepCodes = collectStepCodes(lastStep, lastStep === state.task ? state.code : savedWork.getCode(lastStep));
    const { name, type, text } = await languages.course.createGameFile(stepCodes, languages.translateForCourse);
    createHtml("a", { href: `data:${type};charset=utf-8,${encodeURIComponent(text)}`, download: name }).click();
  });
}
