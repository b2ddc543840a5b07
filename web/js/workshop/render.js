// Renders the workshop from its state.

import { createHtml, getById, getControl, replaceChildren, updateChildren } from "../dom.js";
import { t } from "../language.js";
import { buildFragment } from "../url-fragment.js";
import { renderAssessment } from "./any-bot/index.js";
import { renderCalls } from "./calls.js";
import { CODE_LANGUAGE_NAMES, codeLanguage, translateForCourse } from "./code-language.js";
import { renderLesson, renderLockedSolution, renderSolution } from "./lesson.js";
import { getMarkedLines, renderReport, renderTaskLink } from "./report.js";
import { renderParagraphs, renderSentences } from "./rich-text.js";
import { ATTEMPTS_TO_UNLOCK_SOLUTION, countAttempts, getOtherVersions } from "./saved-work.js";
import { getCurrentStatus, isOutdated, state } from "./state.js";
import { canPlay, STEPS, TASKS } from "./tasks.js";
import { renderTestGame } from "./test-game.js";

/** @typedef {typeof import("./editor.js")} Editor */

const STATUS_ICONS = { passed: "✓", changed: "✎" };

/** Returns the first unpassed step of the three that a downloaded game requires. */
const findUnpassedGameStep = () => STEPS.slice(0, 3).find((step) => getCurrentStatus(step) !== "passed");

/** @param {import("./tasks.js").Task} task */
function renderTab(task) {
  const status = getCurrentStatus(task);
  const label = status && t(`workshop.status.${status}`);
  return createHtml(
    "a",
    { class: "button", href: buildFragment({ view: "workshop", task }), "aria-current": task === state.task },
    t(`task.${task}`),
    status &&
      createHtml(
        "span",
        { class: `mark ${status}`, role: "img", "aria-label": label, title: label },
        ` ${STATUS_ICONS[status]}`,
      ),
  );
}

function renderLanguageSwitch() {
  const links = Object.entries(CODE_LANGUAGE_NAMES).map(([language, name]) => {
    const href = buildFragment({ view: "workshop", task: state.task, language });
    return createHtml("a", { class: "button", href, "aria-current": language === codeLanguage }, name);
  });
  updateChildren(getById("code-language"), ...links);
  getById("code-language").hidden = state.task === "any";
}

const renderDownloadButton = (/** @type {string} */ className) =>
  createHtml("button", { type: "button", class: className, "data-action": "download" }, t("download.button"));

/**
 * Renders the next-step link and the download offer for a `step` that has passed.
 * @param {import("./judge/types").Step} step
 */
function renderNextActions(step) {
  const [nextStep, requiredStep] = [STEPS[STEPS.indexOf(step) + 1], findUnpassedGameStep()];
  const downloadOffer = requiredStep
    ? [createHtml("p", {}, `${t("download.prerequisite")} `, renderTaskLink(requiredStep, t(`task.${requiredStep}`)))]
    : [
        createHtml("p", {}, translateForCourse("download.offer")),
        createHtml("p", { class: "actions" }, renderDownloadButton(nextStep ? "" : "primary")),
      ];
  const nextLink =
    nextStep && renderTaskLink(nextStep, t("workshop.next", { task: t(`task.${nextStep}`) }), "button primary");
  return [nextLink && createHtml("p", { class: "actions" }, nextLink), ...(canPlay(step) ? downloadOffer : [])];
}

function renderOutcome() {
  const { task, isChecking, outcome } = state;
  if (!outcome)
    return [createHtml("p", { class: "muted" }, t(isChecking ? "workshop.checking" : "workshop.no-outcome"))];
  const { report, assessment, refusal } = outcome;
  const hasPassed = report?.passed || assessment?.verdict === "perfect";
  const notice = isOutdated() && createHtml("p", { class: "outdated" }, t("workshop.outdated"));
  if (notice && hasPassed) return [notice];
  if (refusal) return [notice, createHtml("div", { class: "bad" }, renderSentences(refusal))];
  return [
    notice,
    createHtml("h3", { class: hasPassed ? "good" : "bad" }, t(hasPassed ? "workshop.passed" : "workshop.failed")),
    ...(report ? renderReport(report, task) : []),
    ...(assessment ? renderAssessment(assessment) : []),
    ...(hasPassed && task !== "any" ? renderNextActions(task) : []),
  ];
}

/** Renders everything that an edit, a check or a move can change. @param {Editor} editor */
export function renderProgress(editor) {
  const { task, code, isChecking, outcome, testGame } = state;
  updateChildren(getById("tasks"), ...TASKS.map(renderTab), !findUnpassedGameStep() && renderDownloadButton("quiet"));
  getById("changed-note").hidden = !TASKS.some((otherTask) => getCurrentStatus(otherTask) === "changed");
  getById("other-version").hidden = getOtherVersions(task, code).length === 0;
  getControl("stop").hidden = !isChecking;
  getById("assessment").hidden = testGame !== undefined;
  getById("test-game").hidden = testGame === undefined;
  updateChildren(getById("assessment"), ...renderOutcome());
  if (testGame) renderTestGame(testGame, task);
  const failure = testGame ? testGame.reply?.failure : outcome?.report?.failure;
  const isFailureCurrent = testGame ? testGame.code === code : !isOutdated() && !isChecking;
  editor.markLines(isFailureCurrent ? getMarkedLines(failure, task) : []);
  renderSolutionPanel(editor);
}

/** @param {Editor} editor */
function renderSolutionPanel(editor) {
  const { task } = state;
  if (task === "any") return;
  const isUnlocked = countAttempts(task) >= ATTEMPTS_TO_UNLOCK_SOLUTION || getCurrentStatus(task) !== undefined;
  updateChildren(
    getById("solution"),
    ...(isUnlocked ? renderSolution(task, editor.renderListing) : renderLockedSolution(countAttempts(task))),
  );
}

export function renderCallsPanel() {
  const { task, outcome, eventIndex } = state;
  const report = outcome?.report;
  getById("workspace").hidden = eventIndex !== undefined;
  getById("calls").hidden = eventIndex === undefined;
  if (eventIndex !== undefined && report?.tree && task !== "any") renderCalls(report, report.tree, task, eventIndex);
}

/** @param {Editor} editor */
export function renderAll(editor) {
  const { task } = state;
  getById("task-title").textContent = t(`task.${task}`);
  replaceChildren(getById("task-text"), ...renderLesson(task));
  for (const part of ["goal", "hint-1", "hint-2"]) {
    replaceChildren(getById(`task-${part}`), ...(task === "any" ? [] : renderParagraphs(`task.${task}.${part}`)));
  }
  getById("hints").hidden = task === "any";
  getById("bot-files").hidden = task !== "any";
  renderLanguageSwitch();
  getById("challenge").hidden = !canPlay(task);
  editor.setLabel(t("workshop.code"));
  renderCallsPanel();
  renderProgress(editor);
}

/** The outcome is below the editor on a narrow screen, and in its own scroll container on a wide one. */
export function scrollToOutcome() {
  const outcome = getById("outcome");
  outcome.scrollIntoView({
    block: outcome.offsetHeight > Math.min(innerHeight, getById("feedback").clientHeight) ? "start" : "nearest",
  });
}

/** Collapses the hints and scrolls to the top, for a new task. */
export function resetLessonView() {
  for (const hint of getById("hints").querySelectorAll("details")) hint.open = false;
  for (const scroller of [window, getById("teaching"), getById("feedback")]) scroller.scrollTo(0, 0);
}

/** Moves the focus to `selector`, for when the focused control has been removed. @param {string} selector */
export const focusElement = (selector) =>
  /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus({ preventScroll: true });
