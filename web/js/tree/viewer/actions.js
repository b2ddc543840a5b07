// The actions that change the tree view's state. Each step is fetched from the engine's recorded search trace.

import { generateSeed } from "../../dom.js";
import { callEngine, createSignalFactory, InputError } from "../../engine/index.js";
import { runTask } from "../../notice.js";
import { createSessionMap } from "../../storage.js";
import { buildFragment, updateHistory } from "../../url-fragment.js";
import { asksForBranching, computeDigest, revealFormError } from "../shared.js";
import { deriveBoardTarget, parseDraft } from "./draft-parser.js";
import {
  canvas,
  renderBusyState,
  renderDraft,
  renderForms,
  renderNodeCounts,
  renderPlaybackState,
  renderStep,
} from "./render.js";
import {
  createTreeTarget,
  DEFAULT_BOARD,
  DEFAULT_TREE,
  getProblemFields,
  getUrlFields,
  parseTarget,
} from "./search-target.js";
import { createDraft, isTextEdited, state, usesPruning } from "./state.js";

/** @typedef {import("./search-target").SearchTarget} SearchTarget */
/** @typedef {import("./state").Cursor} Cursor */
/** @typedef {import("./state").Draft} Draft */

/** A step index beyond the end of any search. */
export const END_STEP = 2 ** 31;

/** Cursors by digest of the URL fragment. @type {ReturnType<typeof createSessionMap<Cursor>>} */
const savedCursors = createSessionMap("tree-places");
/** Form drafts by digest of the board or tree. @type {ReturnType<typeof createSessionMap<Draft | null>>} */
const savedDrafts = createSessionMap("tree-drafts", 20);
const getCursorKey = (/** @type {SearchTarget} */ target) => computeDigest(buildFragment(getUrlFields(target)));
const getDraftKey = (/** @type {SearchTarget} */ target) => computeDigest(buildFragment(getProblemFields(target)));

/** Aborted when the user leaves the screen. */
let screenSignal = new AbortController().signal;
/** Also aborted when the search target is replaced. */
let targetSignal = screenSignal;
const renewTargetSignal = createSignalFactory();
/**
 * The last target of each kind (`board` or `tree`), which is restored when that kind is selected.
 * @type {Record<string, SearchTarget | undefined>}
 */
const lastTargets = {};
/** Changes are serialized, so that each applies to the result of the previous one. */
let lastChange = Promise.resolve();
/** The signal of the pending step request, if there is one. @type {AbortSignal | undefined} */
let pendingStepSignal;
/** The URL fragment of the displayed search. @type {string | undefined} */
let loadedFragment;
let playbackTimer = 0;

/** @type {import("../../view").View["open"]} */
export async function open(params, signal) {
  screenSignal = signal;
  signal.addEventListener("abort", pausePlayback);
  if (location.hash !== loadedFragment) {
    state.view = undefined;
    renderStep();
  }
  const { hash } = location;
  loadedFragment = undefined;
  const target = await parseTarget(params, signal);
  const savedCursor = target.problem.played ? { step: END_STEP } : savedCursors.get(getCursorKey(target));
  await loadSearch(target, { step: 0, open: {}, ...savedCursor }, signal);
  state.draft = { ...createDraft(target, "x"), ...savedDrafts.get(getDraftKey(target)) };
  loadedFragment = hash;
  renderForms();
}

/**
 * Loads the search of `target` at `cursor`. The state is unchanged if the engine rejects it.
 * @param {SearchTarget} target
 * @param {Cursor} cursor
 * @param {AbortSignal} signal
 */
async function loadSearch(target, cursor, signal) {
  pausePlayback();
  const view = await callEngine("trace", { problem: target.problem, ...cursor }, signal);
  targetSignal = renewTargetSignal(signal);
  Object.assign(state, { target, view, cursor: { ...cursor, step: view.step }, nodeCounts: [], formError: undefined });
  lastTargets[target.game ? "board" : "tree"] = target;
  savedCursors.set(getCursorKey(target), state.cursor);
  canvas.reset();
  renderStep();
  renderNodeCounts();
  runTask(() => loadNodeCounts(target, targetSignal));
}

/** @param {SearchTarget} target @param {AbortSignal} signal */
async function loadNodeCounts({ problem }, signal) {
  state.nodeCounts = (await callEngine("compare", { problem }, signal)).nodeCounts;
  renderNodeCounts();
  if (!problem.game) return;
  const { nodeCount } = await callEngine("solver-nodes", { game: problem.game }, signal);
  state.nodeCounts = [...state.nodeCounts, ["solver", nodeCount]];
  renderNodeCounts();
}

/**
 * Queues `applyChange`. If the engine rejects the change, shows the error in the form `formId`.
 * @param {string} formId
 * @param {(signal: AbortSignal) => Promise<void>} applyChange
 */
function enqueueChange(formId, applyChange) {
  const signal = screenSignal;
  const queuedChange = lastChange.then(() =>
    runTask(async () => {
      renderBusyState(true);
      try {
        await applyChange(signal);
        updateHistory(getUrlFields(state.target), "push");
        loadedFragment = location.hash;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        state.formError = { formId, reason: error.reason };
        // The branching field is shown only for a tree.
        if (asksForBranching(state.formError)) editDraft({ kind: "tree" });
      } finally {
        renderBusyState(false);
      }
      // While later changes are queued, the form keeps showing their values.
      if (queuedChange === lastChange) renderForms();
      if (state.formError) revealFormError(state.formError);
    }),
  );
  lastChange = queuedChange;
  return queuedChange;
}

/**
 * Applies `options`. If the old search was at its last step, so is the new one, to make the results comparable.
 * @param {import("../../types").Options} options
 */
export function setOptions(options, fromStart = false) {
  return enqueueChange("search-options", (signal) => {
    const { problem, game } = state.target;
    const step = !fromStart && state.cursor.step === state.view?.lastStep ? END_STEP : 0;
    const target = { game, problem: { ...problem, options: { ...problem.options, ...options } } };
    return loadSearch(target, { step, open: {} }, signal);
  });
}

/**
 * Switches from minimax to alpha-beta, or from another algorithm to minimax. It restarts from step 0, so that the user
 * sees where they diverge.
 */
export function showNextLesson() {
  const isMinimax = !usesPruning() && state.target.problem.options.algorithm !== "expectimax";
  return setOptions({ algorithm: isMinimax ? "alpha-beta" : "minimax" }, true);
}

/**
 * Shows another board or tree, and copies it to the form unless the user has edited the form meanwhile.
 * @param {(signal: AbortSignal) => Promise<SearchTarget>} resolveTarget
 */
function replaceProblem(resolveTarget) {
  const { draft } = state;
  return enqueueChange("problem", async (signal) => {
    await loadSearch(await resolveTarget(signal), { step: 0, open: {} }, signal);
    if (state.draft === draft) state.draft = createDraft(state.target, draft.turn);
    savedDrafts.set(getDraftKey(state.target), state.draft);
  });
}

export async function submitDraft() {
  const { draft, target: previousTarget } = state;
  await replaceProblem((signal) => parseDraft(draft, state.target, signal));
  // The draft has been applied, so it is cleared. Back then restores the previous target's own text.
  if (getDraftKey(state.target) !== getDraftKey(previousTarget)) savedDrafts.set(getDraftKey(previousTarget), null);
}

export function showRandomTree() {
  return replaceProblem(async (signal) => {
    const { options } = state.target.problem;
    const { tree } = await callEngine("random-tree", { seed: generateSeed(), options }, signal);
    return createTreeTarget(tree, undefined, options);
  });
}

/** @param {Partial<Draft>} changes */
export function editDraft(changes) {
  state.draft = { ...state.draft, ...changes };
  savedDrafts.set(getDraftKey(state.target), state.draft);
  renderDraft();
}

/** Selects `board` or `tree`. Edited text is kept, and will be parsed as that `kind`. @param {string} kind */
export function selectKind(kind) {
  if (isTextEdited()) return editDraft({ kind });
  const lastTarget = lastTargets[kind];
  replaceProblem(async (signal) => {
    const { options } = state.target.problem;
    if (kind === "tree")
      return createTreeTarget(lastTarget?.problem.tree ?? DEFAULT_TREE, lastTarget?.problem.branching, options);
    return deriveBoardTarget(
      state.target,
      lastTarget?.game ?? (await callEngine("game", { game: { start: DEFAULT_BOARD } }, signal)),
    );
  });
}

/** @param {string} turn */
export function selectTurn(turn) {
  editDraft({ turn });
  if (!isTextEdited()) submitDraft();
}

/** @param {Partial<Cursor>} changes */
function updateCursor(changes) {
  if (!state.view) return;
  const cursor = { ...state.cursor, ...changes };
  state.cursor = { ...cursor, step: Math.max(0, Math.min(cursor.step, state.view.lastStep)) };
  savedCursors.set(getCursorKey(state.target), state.cursor);
  if (pendingStepSignal !== targetSignal) runTask(syncView);
}

/** Fetches one step at a time, until the view matches the latest cursor. */
async function syncView() {
  const [signal, { problem }] = [targetSignal, state.target];
  pendingStepSignal = signal;
  try {
    let fetchedCursor;
    while (fetchedCursor !== state.cursor) {
      fetchedCursor = state.cursor;
      state.view = await callEngine("trace", { problem, ...fetchedCursor }, signal);
      renderStep();
    }
  } finally {
    if (pendingStepSignal === signal) pendingStepSignal = undefined;
  }
}

/** @param {number} step */
export function jumpToStep(step) {
  pausePlayback();
  updateCursor({ step });
}

/** @param {import("../../types").TreeNode} node */
export const toggleNode = (node) => updateCursor({ open: { ...state.cursor.open, [node.id]: node.isCollapsed } });

/** @param {boolean} unfolded */
export const setUnfolded = (unfolded) => updateCursor({ unfolded, open: {} });

export function pausePlayback() {
  clearInterval(playbackTimer);
  state.isPlaying = false;
  renderPlaybackState();
}

/** Starts playback, from step 0 if the cursor is at the end. @param {number} intervalMs The duration of each step. */
export function startPlayback(intervalMs) {
  const isAtEnd = () => state.cursor.step === state.view?.lastStep;
  clearInterval(playbackTimer);
  playbackTimer = window.setInterval(() => {
    if (isAtEnd()) pausePlayback();
    else if (!pendingStepSignal) updateCursor({ step: state.cursor.step + 1 });
  }, intervalMs);
  state.isPlaying = true;
  renderPlaybackState();
  updateCursor({ step: isAtEnd() ? 0 : state.cursor.step + 1 });
}
