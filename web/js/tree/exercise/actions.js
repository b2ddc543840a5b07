// The actions that change the Practice screen's state.

import { createHtml, generateSeed } from "../../dom.js";
import { callEngine, createSignalFactory, InputError } from "../../engine/index.js";
import { formatMessage, t } from "../../language.js";
import { runTask } from "../../notice.js";
import { createSessionMap, loadItem, saveItem } from "../../storage.js";
import { buildFragment, updateHistory } from "../../url-fragment.js";
import { computeDigest, resolveBranching, revealFormError } from "../shared.js";
import {
  renderAll,
  renderForms,
  renderGrade,
  renderLoadingState,
  renderSharedLink,
  scrollToFirstMark,
  scrollToRoot,
} from "./render.js";
import { getOptionFields, getUrlFields, parseExercise } from "./spec.js";
import { state, usesPruning } from "./state.js";
import { renderPrunedSubtrees, renderWorksheet } from "./worksheet.js";

/** @typedef {import("../../types").ExerciseSpec} ExerciseSpec */
/** @typedef {import("../../types").Answer} Answer */

/**
 * Answers by exercise. Each set of rules has its own, since the correct answers differ.
 * @type {ReturnType<typeof createSessionMap<Record<string, Answer>>>}
 */
const savedAnswers = createSessionMap("practice-answers");
const getTreeKey = () => computeDigest(`${state.spec.branching ?? ""} ${state.exercise?.tree}`);

function getAnswersKey() {
  const { algorithm, minRoot, ...pruningFields } = getOptionFields(state.spec);
  return getTreeKey() + buildFragment({ algorithm, minRoot, ...(usesPruning() && pruningFields) });
}

/** Aborted when the user leaves the screen. */
let screenSignal = new AbortController().signal;
const [renewSpecSignal, renewGradingSignal] = [createSignalFactory(), createSignalFactory()];
/** The most recently requested spec. The next change builds on it, even if the engine has not accepted it yet. */
let requestedSpec = state.spec;

/** @type {import("../../view").View["open"]} */
export async function open(params, signal) {
  screenSignal = signal;
  state.customTree = loadItem("sessionStorage", "practice-own-tree", state.customTree);
  state.customBranching = loadItem("sessionStorage", "practice-own-branching", state.customBranching);
  const { spec, isClosed } = parseExercise(params, state.spec.seed || generateSeed());
  renderLoadingState(location.hash !== buildFragment(getUrlFields(state.spec, state.isClosed)));
  await loadExercise(spec, isClosed, "replace");
}

/**
 * Loads the exercise for `spec`. The state is unchanged if the engine rejects it.
 * @param {ExerciseSpec} spec
 * @param {boolean} isClosed
 * @param {"push" | "replace"} historyMode
 */
async function loadExercise(spec, isClosed, historyMode) {
  requestedSpec = spec;
  const exercise = await callEngine("exercise", spec, renewSpecSignal(screenSignal));
  Object.assign(state, {
    spec,
    isClosed,
    exercise,
    sharedLink: undefined,
    formError: undefined,
    clearedAnswers: undefined,
  });
  // The stored format also allows a key without rules.
  state.answers = savedAnswers.get(getAnswersKey()) ?? savedAnswers.get(getTreeKey()) ?? {};
  clearGrade();
  updateHistory(getUrlFields(spec, isClosed), historyMode);
  renderLoadingState(false);
  renderAll();
}

/**
 * Applies `spec`. If the engine rejects it, shows the error in the form `formId`.
 * @param {string} formId
 * @param {ExerciseSpec | (() => Promise<ExerciseSpec>)} spec
 */
function submitSpec(formId, spec) {
  return runTask(async () => {
    try {
      await loadExercise(typeof spec === "function" ? await spec() : spec, false, "push");
      scrollToRoot();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      requestedSpec = state.spec;
      state.formError = { formId, reason: error.reason };
      renderForms();
      revealFormError(state.formError);
    }
  });
}

/** @param {import("../../types").Options} options */
export const setOptions = (options) =>
  submitSpec("exercise-options", { ...requestedSpec, options: { ...requestedSpec.options, ...options } });

/** @param {Pick<ExerciseSpec, "depth" | "branching">} shape The new dimensions of a generated tree. */
export const setShape = (shape) => submitSpec("exercise-options", { ...requestedSpec, ...shape });

export function setRandomTree() {
  return submitSpec("exercise-options", {
    seed: generateSeed(),
    depth: requestedSpec.depth ?? 3,
    branching: requestedSpec.tree === undefined ? requestedSpec.branching : undefined,
    options: requestedSpec.options,
  });
}

export function applyCustomTree() {
  const { customTree: tree, customBranching } = state;
  return submitSpec("exercise-custom", async () => {
    const branching = await resolveBranching(tree, customBranching, screenSignal);
    return { tree, branching, options: requestedSpec.options };
  });
}

/** @param {string} text @param {string} branchingText */
export function editCustomTree(text, branchingText) {
  Object.assign(state, { customTree: text, customBranching: branchingText });
  saveItem("sessionStorage", "practice-own-tree", text);
  saveItem("sessionStorage", "practice-own-branching", branchingText);
}

function clearGrade() {
  renewGradingSignal(screenSignal);
  state.grade = undefined;
}

/** @param {Record<string, Answer>} answers @param {Record<string, Answer>} [clearedAnswers] */
function setAnswers(answers, clearedAnswers) {
  Object.assign(state, { answers, clearedAnswers });
  savedAnswers.set(getAnswersKey(), answers);
  clearGrade();
}

/** @param {string} nodeId @param {Answer} changes */
export function updateAnswer(nodeId, changes) {
  setAnswers({ ...state.answers, [nodeId]: { ...state.answers[nodeId], ...changes } });
  renderPrunedSubtrees();
  renderGrade();
}

/** Removes every answer, or restores them if the previous action removed them. */
export function clearOrRestoreAnswers() {
  if (state.clearedAnswers) setAnswers(state.clearedAnswers);
  else if (Object.keys(state.answers).length > 0) setAnswers({}, state.answers);
  renderWorksheet();
  renderGrade();
}

export function gradeAnswers() {
  return runTask(async () => {
    const { spec, isClosed } = state;
    // Only alpha-beta exercises show α, β and pruning, so other exercises do not grade those saved answers.
    const valueEntries = Object.entries(state.answers).map(([node, { value }]) => [node, { value }]);
    const answers = usesPruning() ? state.answers : Object.fromEntries(valueEntries);
    state.grade = await callEngine(
      "grade",
      { spec, answers, revealsAnswer: !isClosed },
      renewGradingSignal(screenSignal),
    );
    renderGrade();
    scrollToFirstMark();
  });
}

/** Copies the exercise's URL, and also displays it in case clipboard access is denied. @param {boolean} isClosed */
export async function shareLink(isClosed) {
  const url = new URL(buildFragment(getUrlFields(state.spec, isClosed)), location.href).href;
  try {
    await navigator.clipboard.writeText(url);
    state.sharedLink = { url, isCopied: true };
  } catch {
    state.sharedLink = { url, isCopied: false };
  }
  renderSharedLink();
}

/** @param {boolean} isBlank */
export function downloadWorksheet(isBlank) {
  return runTask(async () => {
    const { spec, exercise } = state;
    const heading = (isBlank ? exercise?.blankHeading : exercise?.answerHeading) ?? [];
    const { svg } = await callEngine(
      "sheet",
      { spec, isBlank, heading: heading.map((line) => formatMessage(line)), chanceTitle: t("tree.chance") },
      screenSignal,
    );
    const fileName = [isBlank ? "exercise" : "answer", spec.seed].filter(Boolean).join("-");
    const href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
    createHtml("a", { href, download: `${fileName}.svg` }).click();
  });
}
