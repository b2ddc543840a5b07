// The tree view: binds its controls and keys to the actions in `viewer/`.

import { getById, getControl, isTyping, onClick, onSubmit } from "../dom.js";
import * as actions from "./viewer/actions.js";
import { canUnfold, canvas, renderForms, renderNodeCounts, renderPlaybackState, renderStep } from "./viewer/render.js";
import { state } from "./viewer/state.js";

export const { open } = actions;

export function redraw() {
  renderForms();
  renderPlaybackState();
  renderStep();
  renderNodeCounts();
}

const ZOOM_FACTOR = 1.4;
const MAX_DEPTH_LIMIT = 400;

/**
 * Each step button's element id, shortcut key, and a function that returns its destination step.
 * @type {[string, string, () => number][]}
 */
const STEP_BUTTONS = [
  ["to-start", "home", () => 0],
  ["step-back", "arrowleft", () => state.cursor.step - 1],
  ["step-forward", "arrowright", () => state.cursor.step + 1],
  ["to-end", "end", () => actions.END_STEP],
  ["step-over", "o", () => state.view?.stepOver ?? 0],
  ["next-cutoff", "c", () => state.view?.nextCutOff ?? state.cursor.step],
];
// These buttons also work while shown as disabled, because the rendered view may lag behind the cursor.
for (const [id, , getStep] of STEP_BUTTONS) getById(id).addEventListener("click", () => actions.jumpToStep(getStep()));

const startPlayback = () => actions.startPlayback(Number(getControl("speed").value));
onClick("run", () => (state.isPlaying ? actions.pausePlayback() : startPlayback()));
getControl("speed").addEventListener("change", () => state.isPlaying && startPlayback());
getControl("step-slider").addEventListener("input", () => actions.jumpToStep(getControl("step-slider").valueAsNumber));

onClick("zoom-in", () => canvas.zoomBy(ZOOM_FACTOR));
onClick("zoom-out", () => canvas.zoomBy(1 / ZOOM_FACTOR));
onClick("zoom-fit", canvas.zoomToFit);
onClick("expand-all", () => actions.setUnfolded(canUnfold()));

/** @param {Event} event */
function handleNodeActivation(event) {
  const node = canvas.getEventNode(event);
  if (!node) return;
  event.preventDefault();
  actions.toggleNode(node);
}
getById("canvas").addEventListener("click", handleNodeActivation);
getById("canvas").addEventListener("keydown", (event) => {
  if (event.key === "Enter" || event.key === " ") handleNodeActivation(event);
});

const SHORTCUTS = new Map([
  ...STEP_BUTTONS.map(([id, key]) => /** @type {const} */ ([key, id])),
  ["p", "run"],
  [" ", "run"],
  ["+", "zoom-in"],
  ["=", "zoom-in"],
  ["-", "zoom-out"],
  ["f", "zoom-fit"],
]);
addEventListener("keydown", (event) => {
  const id = SHORTCUTS.get(event.key?.toLowerCase());
  const activatesButton = event.key === " " && event.target instanceof Element && event.target.closest("button");
  if (!id || getById("tree").hidden || isTyping(event) || activatesButton || event.defaultPrevented) return;
  event.preventDefault();
  getById(id).click();
});

/**
 * After `update` loads a new search, focuses Play, so that Space does not press the previous button again.
 * @param {Promise<unknown>} update
 */
async function focusPlayAfter(update) {
  const focusedElement = document.activeElement;
  await update;
  const isButtonStillFocused = focusedElement instanceof HTMLButtonElement && focusedElement === document.activeElement;
  if (isButtonStillFocused && !state.formError) getById("run").focus({ preventScroll: true });
}

onClick("lesson-next", () => focusPlayAfter(actions.showNextLesson()));
onSubmit("search-options", () => undefined);
getById("search-options").addEventListener("change", ({ target }) => {
  const { name, type, checked, value } = /** @type {HTMLInputElement} */ (target);
  if (name !== "depth") return actions.setOptions({ [name]: type === "checkbox" ? checked : value });
  const depth = Math.min(Math.floor(Number(value)), MAX_DEPTH_LIMIT);
  return actions.setOptions({ depth: depth >= 1 ? depth : undefined });
});

onSubmit("problem", () => focusPlayAfter(actions.submitDraft()));
onClick("random-tree", () => focusPlayAfter(actions.showRandomTree()));
for (const name of ["text", "branching"]) {
  getControl("problem", name).addEventListener("input", () =>
    actions.editDraft({ [name]: getControl("problem", name).value }),
  );
}
getControl("problem", "kind").addEventListener("change", () => actions.selectKind(getControl("problem", "kind").value));
getControl("problem", "turn").addEventListener("change", () => actions.selectTurn(getControl("problem", "turn").value));
