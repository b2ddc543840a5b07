// Renders the Practice screen's state.

import { createHtml, getById, getControl, replaceChildren, setAttributes } from "../../dom.js";
import { formatMessage, t } from "../../language.js";
import { buildFragment } from "../../url-fragment.js";
import { applyVisibility, joinSentences, renderFormError } from "../shared.js";
import { BOOLEAN_OPTIONS, getOptionFields } from "./spec.js";
import { state, usesPruning } from "./state.js";
import { parseAnswerAttribute, renderWorksheet } from "./worksheet.js";

/** Hides the previous exercise while another URL loads. @param {boolean} isLoading */
export function renderLoadingState(isLoading) {
  getById("practice").classList.toggle("loading", isLoading);
}

export function renderAll() {
  const { exercise, spec, isClosed } = state;
  if (!exercise) return;
  const taskText = t(usesPruning() ? "practice.task.alpha-beta" : "practice.task.minimax");
  getById("exercise-rules").textContent = joinSentences([
    ...exercise.rules.map((rule) => formatMessage(rule)),
    taskText,
  ]);
  const { algorithm = "alpha-beta" } = spec.options;
  const helpTopics = [
    algorithm === "expectiminimax" ? "minimax" : algorithm,
    ...(exercise.nodes.some((node) => node.player === "chance") ? ["chance"] : []),
  ];
  getById("exercise-help").textContent = joinSentences(helpTopics.map((topic) => t(`practice.help.${topic}`)));
  replaceChildren(
    getById("exercise-heading"),
    ...exercise.blankHeading.map((line) => createHtml("p", {}, formatMessage(line))),
  );
  const solutionFields = {
    view: "tree",
    tree: exercise.tree,
    branching: spec.tree !== undefined && spec.branching,
    ...getOptionFields(spec),
  };
  setAttributes(getById("exercise-watch"), { href: isClosed ? null : buildFragment(solutionFields) });
  renderForms();
  renderSharedLink();
  renderWorksheet();
  renderGrade();
  centreTree();
}

/** If the tree overflows its container, centres the root and shows a scroll hint. */
function centreTree() {
  const scroller = getById("exercise-scroller");
  getById("exercise-more").hidden = scroller.scrollWidth <= scroller.clientWidth;
  scroller.scrollLeft = (scroller.scrollWidth - scroller.clientWidth) / 2;
}

export function renderForms() {
  const { options, depth, branching, tree } = state.spec;
  applyVisibility("practice", { open: !state.isClosed, pruning: usesPruning(), seeded: tree === undefined });
  const getOption = (/** @type {string} */ name) => getControl("exercise-options", name);
  getOption("algorithm").value = options.algorithm ?? "alpha-beta";
  getOption("depth").value = String(depth ?? "");
  const branchingValue = String(branching ?? "");
  // A URL may have a branching factor that the list does not offer.
  if (tree === undefined && !getOption("branching").querySelector(`[value="${branchingValue}"]`))
    getOption("branching").append(createHtml("option", { value: branchingValue }, branchingValue));
  getOption("branching").value = branchingValue;
  getOption("rightToLeft").checked = options.order === "right-to-left";
  for (const name of BOOLEAN_OPTIONS) getOption(name).checked = Boolean(options[name]);
  for (const [name, value] of Object.entries({ text: state.customTree, branching: state.customBranching })) {
    if (getControl("exercise-custom", name).value !== value) getControl("exercise-custom", name).value = value;
  }
  renderFormError(["exercise-options", "exercise-custom"], state.formError);
}

export function renderSharedLink() {
  const { sharedLink } = state;
  getById("exercise-shared").hidden = !sharedLink;
  if (!sharedLink) return;
  getById("exercise-shared-text").textContent = t(sharedLink.isCopied ? "practice.copied" : "practice.copy");
  getControl("exercise-shared", "address").value = sharedLink.url;
  getById("exercise-shared").scrollIntoView({ block: "nearest" });
}

export function renderGrade() {
  const { fieldGrades = [], firstError, message } = state.grade ?? {};
  for (const element of getById("exercise-tree").querySelectorAll("[data-answer]")) {
    const { node, field } = parseAnswerAttribute(element);
    const matchesElement = (/** @type {import("../../types").FieldGrade} */ grade) =>
      grade.node === node && grade.field === field;
    const status = fieldGrades.find(matchesElement)?.status;
    const firstErrorStyle = firstError?.status === "incorrect" ? "first" : "next";
    setAttributes(element, {
      "data-mark": firstError && matchesElement(firstError) ? firstErrorStyle : status,
      "aria-invalid": (status === "incorrect" && element.tagName === "INPUT") || null,
    });
  }
  getById("exercise-clear").textContent = t(state.clearedAnswers ? "practice.restore" : "practice.clear");
  const gradeClass = firstError ? firstError.status === "incorrect" && "bad" : "good";
  setAttributes(getById("grade"), { class: (message && gradeClass) || null }).textContent = message
    ? formatMessage(message)
    : "";
}

export function scrollToFirstMark() {
  const firstError = getById("exercise-tree").querySelector("[data-mark=first], [data-mark=next]");
  firstError?.scrollIntoView({ block: "nearest", inline: "center" });
}

/** Scrolls the root node into view. */
export function scrollToRoot() {
  getById("exercise-tree").querySelector("[data-node=r]")?.scrollIntoView({ block: "nearest", inline: "center" });
}
