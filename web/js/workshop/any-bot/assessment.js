// Renders the checker's report on a pasted bot.

import { createBoard } from "../../board.js";
import { createButton, createHtml } from "../../dom.js";
import { formatMessage, t } from "../../language.js";
import { buildFragment } from "../../url-fragment.js";
import { applyHunks, canApplyHunks, goToFileLine } from "./file-editor.js";

/** @typedef {import("../../types").Message} Message */

/** @param {Message} message */
const renderParagraph = (message) => createHtml("p", {}, formatMessage(message));

/** @param {string} title @param {HTMLElement[]} children */
const renderSection = (title, children) => (children.length > 0 ? [createHtml("h4", {}, t(title)), ...children] : []);

/** @param {string} position @param {Map<string, {kind: string, text: string, ariaLabel: string}>} [annotations] */
function renderBoard(position, annotations) {
  const root = createHtml("div", { class: "example" });
  createBoard(root)({ position, annotations });
  return root;
}

/** @param {import("../../types").Example | null | undefined} example */
function renderExample(example) {
  if (!example) return [];
  const createNote = (/** @type {string} */ kind, /** @type {string} */ key) => ({
    kind,
    text: t(key),
    ariaLabel: t(key),
  });
  const annotations = new Map(example.right.map((cell) => [cell, createNote("win", "report.optimal-move")]));
  if (example.played) annotations.set(example.played, createNote("loss", "report.bot"));
  const treeUrl = buildFragment({ view: "tree", start: example.position, first: example.turn, algorithm: "minimax" });
  return [
    renderBoard(example.position, annotations),
    renderParagraph(example.text),
    createHtml("p", {}, createHtml("a", { href: treeUrl }, t("report.tree"))),
  ];
}

/** @param {import("../../types").SearchFault | null | undefined} fault */
function renderFault(fault) {
  if (!fault) return [];
  const [firstMessage, ...otherMessages] = fault.text;
  return [
    renderParagraph(firstMessage),
    renderBoard(fault.position),
    createHtml("p", {}, otherMessages.map(formatMessage).join(" ")),
  ];
}

/** @param {import("../../types").Hunk} hunk */
function renderHunk({ file, line, old_lines: oldLines, new_lines: newLines }) {
  const indents = [...oldLines, ...newLines].filter((text) => text.trim()).map((text) => text.search(/\S/));
  const renderLine = (/** @type {"del" | "ins"} */ tag, /** @type {string} */ text) =>
    createHtml(tag, {}, `${tag === "del" ? "−" : "+"} ${text.slice(Math.min(...indents))}`);
  return [
    createHtml(
      "p",
      { class: "place" },
      createButton({}, () => goToFileLine(file, line), `${file}:${line}`),
    ),
    createHtml(
      "pre",
      { class: "printed diff" },
      ...oldLines.map((text) => renderLine("del", text)),
      ...newLines.map((text) => renderLine("ins", text)),
    ),
  ];
}

/** @param {import("../../types").Fix | null | undefined} fix */
function renderFix(fix) {
  if (!fix) return [];
  const { hunks } = fix;
  const button = createButton({ id: "apply-fix" }, () => applyHunks(hunks), t("any-bot.apply-fix"));
  return [
    renderParagraph({ key: "any-bot.fix-verified" }),
    ...hunks.flatMap(renderHunk),
    ...(canApplyHunks(hunks) ? [createHtml("p", { class: "actions" }, button)] : []),
  ];
}

/** @param {import("../../types").Report} report */
export function renderAssessment(report) {
  const causes = report.diagnoses.flatMap(({ evidence, title, explanation }) => [
    createHtml("p", {}, `${formatMessage(evidence)} `, createHtml("b", {}, formatMessage(title))),
    renderParagraph(explanation),
  ]);
  const isUnexplained = causes.length === 0 && !report.fault && !report.fix && report.simplest_mistake;
  const helpers = report.helpers.flatMap(({ position, problem }) => [renderBoard(position), renderParagraph(problem)]);
  const games = report.losing_games.map(({ text }) => renderParagraph(text));
  return [
    renderParagraph(report.summary),
    ...renderSection("any-bot.fix", renderFix(report.fix)),
    ...renderSection("fault.title", renderFault(report.fault)),
    ...renderSection("report.cause", isUnexplained ? [renderParagraph({ key: "report.no-match" })] : causes),
    ...renderSection("report.mistake", renderExample(report.simplest_mistake)),
    ...renderSection("report.error", renderExample(report.simplest_error)),
    ...renderSection("report.witness", report.witness ? [renderParagraph(report.witness.text)] : []),
    ...renderSection("report.games", games),
    ...renderSection("report.helpers", helpers),
    ...renderSection("report.advice", report.advice.map(renderParagraph)),
    ...renderSection("report.convention", report.reading.map(renderParagraph)),
  ];
}
