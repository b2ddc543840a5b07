// The Practice screen: binds its controls to the actions in `exercise/`. The engine generates and grades the
// exercises.

import { getById, getControl, onClick, onSubmit } from "../dom.js";
import * as actions from "./exercise/actions.js";
import { state } from "./exercise/state.js";
import { parseAnswerAttribute } from "./exercise/worksheet.js";

export { renderAll as redraw } from "./exercise/render.js";
export const { open } = actions;

const worksheet = getById("exercise-tree");

worksheet.addEventListener("input", ({ target }) => {
  const input = /** @type {HTMLInputElement} */ (target);
  const { node, field } = parseAnswerAttribute(input);
  actions.updateAnswer(node, { [field]: input.value });
});
worksheet.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const { node } = parseAnswerAttribute(target);
  actions.updateAnswer(node, { pruned: !state.answers[node]?.pruned });
});
worksheet.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !(event.target instanceof HTMLInputElement)) return;
  // Enter focuses the next input outside a pruned subtree, and after the last input the Grade button.
  event.preventDefault();
  const tabStops = [...getById("exercise").querySelectorAll("input, [type=submit]")];
  const nextTabStop = tabStops.slice(tabStops.indexOf(event.target) + 1).find((tabStop) => !tabStop.closest(".cut"));
  if (nextTabStop instanceof HTMLElement) nextTabStop.focus();
});

onSubmit("exercise", actions.gradeAnswers);
onClick("exercise-clear", actions.clearOrRestoreAnswers);
onClick("exercise-new", actions.setRandomTree);
getById("exercise-options").addEventListener("change", ({ target }) => {
  const { name, type, checked, value } = /** @type {HTMLInputElement} */ (target);
  if (name === "depth" || name === "branching") actions.setShape({ [name]: Number(value) || undefined });
  else if (name === "rightToLeft") actions.setOptions({ order: checked ? "right-to-left" : "natural" });
  else actions.setOptions({ [name]: type === "checkbox" ? checked : value });
});

getById("exercise-custom").addEventListener("input", () =>
  actions.editCustomTree(getControl("exercise-custom", "text").value, getControl("exercise-custom", "branching").value),
);
onSubmit("exercise-custom", actions.applyCustomTree);
onClick("exercise-link", () => actions.shareLink(false));
onClick("exercise-closed-link", () => actions.shareLink(true));
onClick("exercise-blank", () => actions.downloadWorksheet(true));
onClick("exercise-answer", () => actions.downloadWorksheet(false));
onClick("exercise-print", () => print());
