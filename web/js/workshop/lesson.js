// Renders a task's lesson and its solution.

import { createHtml } from "../dom.js";
import { t } from "../language.js";
import { getSolution } from "./code-language.js";
import { LESSON_BOARDS, parseCells } from "./judge/oracle.js";
import { renderParagraphs } from "./rich-text.js";
import { ATTEMPTS_TO_UNLOCK_SOLUTION } from "./saved-work.js";
import { createTreeViewUrl, renderWorkedExample } from "./worked-example.js";

/** @typedef {import("./judge/types").Step} Step */

/** @param {import("./tasks.js").Task} task */
export function renderLesson(task) {
  const text = renderParagraphs(`task.${task}.text`);
  if (task === "any") return text;
  const href = createTreeViewUrl(parseCells(LESSON_BOARDS[task]), task);
  return [
    ...text,
    createHtml(
      "figure",
      {},
      renderWorkedExample(task),
      createHtml("figcaption", {}, ...renderParagraphs(`task.${task}.example`)),
    ),
    task !== "finalScore" && createHtml("p", {}, createHtml("a", { href }, t("lesson.tree"))),
  ];
}

/** @param {number} attemptCount The learner's failed attempts so far. */
export const renderLockedSolution = (attemptCount) => [
  createHtml("p", {}, t("lesson.locked", { count: attemptCount, requiredCount: ATTEMPTS_TO_UNLOCK_SOLUTION })),
];

/** @param {Step} step @param {(code: string) => HTMLElement} renderListing */
export const renderSolution = (step, renderListing) => [
  renderListing(getSolution(step)),
  createHtml("p", {}, createHtml("button", { type: "button", "data-action": "solve" }, t("lesson.insert-solution"))),
];
