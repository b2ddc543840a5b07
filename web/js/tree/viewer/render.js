// Renders the tree view's state.

import { createHtml, getById, getControl, replaceChildren, setAttributes, setEnabled } from "../../dom.js";
import { formatMessage, t } from "../../language.js";
import { buildFragment } from "../../url-fragment.js";
import { applyVisibility, joinSentences, renderFormError } from "../shared.js";
import { createCanvas } from "./canvas.js";
import { BOOLEAN_OPTIONS, ENUM_OPTIONS } from "./search-target.js";
import { state, usesPruning } from "./state.js";

/** @typedef {import("../../types").TreeView} TreeView */

export const canvas = createCanvas(getById("canvas"));

export function renderForms() {
  const { game, problem } = state.target;
  const { options } = problem;
  const usesEvaluation = game?.rules.k === 3 && options.depth !== undefined;
  applyVisibility("tree", { board: Boolean(game), tree: !game, pruning: usesPruning(), estimates: usesEvaluation });
  const optionValues = new Map(
    Object.entries({ ...options, freshWindow: options.freshWindow || Boolean(problem.played) }),
  );
  for (const name of BOOLEAN_OPTIONS) getControl("search-options", name).checked = Boolean(optionValues.get(name));
  for (const [name, [defaultValue]] of Object.entries(ENUM_OPTIONS)) {
    getControl("search-options", name).value = String(optionValues.get(name) ?? defaultValue);
  }
  getControl("search-options", "freshWindow").disabled = Boolean(problem.played);
  setAttributes(getControl("search-options", "depth"), { placeholder: t("option.no-limit") }).value = String(
    options.depth ?? "",
  );
  renderLesson();
  renderPracticeLink();
  renderDraft();
  renderFormError(["problem", "search-options"], state.formError);
}

function renderLesson() {
  const { algorithm = "alpha-beta", strict, failHard, freshWindow } = state.target.problem.options;
  const hasChanceNodes = Boolean(state.view?.hasChanceNodes);
  const lesson = algorithm === "minimax" && hasChanceNodes ? "expectiminimax" : algorithm;
  const pruningKeys = [
    strict ? "lesson.strict-cutoff" : "lesson.cutoff",
    ...(failHard ? ["rules.fail-hard"] : []),
    ...(freshWindow || state.target.problem.played ? ["rules.fresh-window"] : []),
    ...(hasChanceNodes ? ["lesson.chance-window"] : []),
  ];
  const keys = [`lesson.${lesson}`, ...(usesPruning() ? pruningKeys : [])];
  getById("lesson-title").textContent = t(`option.${lesson}`);
  getById("lesson-text").textContent = joinSentences(keys.map((key) => t(key)));
  setAttributes(getById("lesson-next"), { class: usesPruning() ? "quiet" : "primary" }).textContent = t(
    `lesson.after-${lesson === "expectiminimax" ? "minimax" : lesson}`,
  );
}

function renderPracticeLink() {
  const { tree, branching, options } = state.target.problem;
  const { minRoot, strict, failHard } = options;
  const algorithm = usesPruning() ? undefined : options.algorithm;
  const order = options.order === "right-to-left" ? options.order : undefined;
  const href = buildFragment({ view: "practice", tree, branching, algorithm, order, minRoot, strict, failHard });
  setAttributes(getById("tree-practise"), { href });
}

export function renderDraft() {
  for (const [name, value] of Object.entries(state.draft)) {
    // Setting the same value again would move the caret.
    if (getControl("problem", name).value !== value) getControl("problem", name).value = value;
  }
  const { kind, text } = state.draft;
  // If one side has more marks, the side to move is determined.
  const hasEqualMarkCounts = text.split(/x/i).length === text.split(/o/i).length;
  getById("problem-turn").hidden = kind !== "board" || !hasEqualMarkCounts;
  getById("problem-branching").hidden = kind !== "tree";
  getById("problem-label").textContent = t(`tree.text.${state.draft.kind}`);
}

export function renderPlaybackState() {
  getById("run").textContent = t(state.isPlaying ? "tree.pause" : "tree.play");
  getById("step-message").ariaLive = state.isPlaying ? "off" : "polite";
}

/** Marks the displayed search as outdated while a change is pending. @param {boolean} isBusy */
export function renderBusyState(isBusy) {
  setAttributes(getById("canvas"), { "aria-busy": isBusy || null });
}

export function renderStep() {
  const { view } = state;
  getById("tree").classList.toggle("loading", !view);
  if (!view) {
    getById("step-message").textContent = t("tree.loading");
    for (const id of ["progress", "legend"]) replaceChildren(getById(id));
    return canvas.clear();
  }
  getById("step-message").textContent = formatMessage(view.message);
  Object.assign(getControl("step-slider"), { max: view.lastStep, value: state.cursor.step });
  for (const id of ["to-start", "step-back"]) setEnabled(id, view.step > 0);
  for (const id of ["to-end", "step-forward", "step-over"]) setEnabled(id, view.step < view.lastStep);
  setEnabled("next-cutoff", view.nextCutOff !== null);
  getById("expand-all").textContent = t(canUnfold() ? "tree.expand" : "tree.collapse");
  const lines = view.pseudocode.map(({ indent, text, isCurrent }) =>
    createHtml(isCurrent ? "mark" : "span", {}, "  ".repeat(indent) + formatMessage(text)),
  );
  replaceChildren(getById("pseudocode"), ...lines);
  renderProgress(view);
  renderLegend(view);
  canvas.render(view);
}

export const canUnfold = () => !state.cursor.unfolded && Boolean(state.view?.nodes.some((node) => node.isCollapsed));

/** @param {TreeView} view */
function renderProgress({ step, lastStep, visitedCount, totalCount, pruned: { count, totalLeafCount, leaves } }) {
  const progress = t("tree.progress", { step, last: lastStep, visited: visitedCount, total: totalCount });
  const prunedText =
    totalLeafCount === null ? t("pruned.moves", { count }) : t("pruned.leaves", { count, total: totalLeafCount });
  const leafList = [...leaves, ...(leaves.length < count ? ["…"] : [])].join(", ");
  const prunedSummary = leaves.length > 0 ? t("pruned.listed", { pruned: prunedText, list: leafList }) : prunedText;
  getById("progress").textContent = usesPruning() ? `${progress} · ${prunedSummary}` : progress;
  getById("pruned").hidden = leaves.length === 0;
  getById("pruned-title").textContent = prunedText;
  getById("pruned-list").textContent = leafList;
}

/** @param {TreeView} view */
function renderLegend({ legend }) {
  const { game, problem } = state.target;
  const renderLegendEntry = (/** @type {string} */ className, /** @type {string} */ symbol) =>
    createHtml(
      "span",
      {},
      createHtml("b", { class: `key ${className}`, "aria-hidden": true }, symbol),
      t(`legend.${className}`),
    );
  replaceChildren(
    getById("legend"),
    game && game.cells.length !== 9 && createHtml("span", {}, t("legend.game", { ...game.rules })),
    ...legend.map((line) => createHtml("span", {}, formatMessage(line))),
    renderLegendEntry("best", "━"),
    usesPruning() && renderLegendEntry("cut", "✕"),
    renderLegendEntry("bound", "≤ ≥"),
    problem.options.remember && renderLegendEntry("table-hit", "↺"),
  );
}

export function renderNodeCounts() {
  const nodeCounts = new Map(state.nodeCounts);
  const formatCount = (/** @type {number | null | undefined} */ count) =>
    typeof count === "number" ? t("chart.count", { count }) : t("chart.more");
  for (const optimization of ["symmetry", "remember"]) {
    const effect = {
      without: formatCount(nodeCounts.get(`no-${optimization}`)),
      with: formatCount(nodeCounts.get(optimization)),
    };
    getById(`effect-${optimization}`).textContent = nodeCounts.has(optimization) ? t("chart.effect", effect) : "";
  }
  const maxCount = Math.max(1, ...state.nodeCounts.map(([, count]) => count ?? 0));
  // A `null` count exceeds the search limit, so its bar must be longer than all the others.
  const maxBarPercent = [...nodeCounts.values()].includes(null) ? 60 : 100;
  const rows = state.nodeCounts.flatMap(([name, count]) => {
    const bar = createHtml("dd", { class: "bar", "aria-hidden": true });
    bar.style.width = `${count === null ? 100 : (count / maxCount) * maxBarPercent}%`;
    return [createHtml("dt", {}, t(`chart.${name}`)), createHtml("dd", {}, formatCount(count)), bar];
  });
  replaceChildren(getById("chart"), ...rows);
}
