// Renders a step's report: its checks, and the first failure in terms of the learner's own code.

import { createHtml } from "../dom.js";
import { t } from "../language.js";
import { buildFragment } from "../url-fragment.js";
import { renderDiagram } from "./diagram.js";
import { renderCode, renderSentences } from "./rich-text.js";
import { STEPS } from "./tasks.js";

/** @typedef {import("./judge/types").Failure} Failure */
/** @typedef {import("./tasks.js").Task} Task */

/** @param {Task} task @param {import("../dom.js").Child} text */
export const renderTaskLink = (task, text, className = "") =>
  createHtml("a", { href: buildFragment({ view: "workshop", task }), class: className || null }, text);

/**
 * Renders a button that jumps to the line, or a link to the step that contains it.
 * @param {import("./judge/types").Finding} finding
 * @param {Task} task
 */
function renderLocation({ place: location }, task) {
  if (!location) return undefined;
  const { step, line, source } = location;
  const locationLink =
    step === task
      ? createHtml("button", { type: "button", "data-line": line }, t("workshop.line", { line }))
      : renderTaskLink(step, t("workshop.step-line", { step: STEPS.indexOf(step) + 1, line }));
  return createHtml("p", { class: "place" }, locationLink, " ", renderCode(source));
}

/** @param {import("./judge/types").Finding} finding @param {Task} task */
const renderFinding = (finding, task) => [
  renderSentences(...finding.text),
  renderLocation(finding, task),
  finding.error && createHtml("pre", { class: "printed", lang: "en" }, finding.error),
];

/** @param {Failure} failure @param {Task} task */
export const renderCause = ({ fact, cause }, task) => [
  cause && createHtml("h4", {}, t("workshop.cause")),
  cause?.call && createHtml("p", {}, `${t("workshop.inner-call")} `, renderCode(cause.call)),
  ...(cause ? renderFinding(omitRepeatedLocation(cause, fact), task) : []),
];

/**
 * Returns `finding`, without its location if `fact` already shows that line.
 * @param {import("./judge/types").Finding} finding @param {import("./judge/types").Finding} fact
 */
const omitRepeatedLocation = (finding, fact) =>
  finding.place?.step === fact.place?.step && finding.place?.line === fact.place?.line
    ? { text: finding.text }
    : finding;

/** @param {Failure} failure @param {Task} task */
export function renderFailure(failure, task) {
  const { call, fact, slip: knownBug, pitfall: lintWarning } = failure;
  const [summary, ...details] = renderFinding(fact, task);
  return createHtml(
    "div",
    { class: "failure" },
    call && createHtml("p", { class: "asked" }, renderCode(call.text)),
    createHtml("div", { class: "fact" }, call && renderDiagram(call.cells, call.marked), summary),
    ...details,
    ...(lintWarning && !knownBug
      ? [createHtml("h4", {}, t("workshop.lint-warning")), ...renderFinding(lintWarning, task)]
      : []),
    ...(knownBug ? renderFinding(omitRepeatedLocation(knownBug, fact), task) : renderCause(failure, task)),
  );
}

/** @param {string[]} logs */
export const renderLogs = (logs) =>
  logs.length > 0
    ? [createHtml("h4", {}, t("workshop.logs")), createHtml("pre", { class: "printed" }, logs.join("\n"))]
    : [];

/** @param {import("./judge/types").Report["checks"]} checks */
function renderChecklist(checks) {
  const items = checks.map(({ name, result }) => {
    const [className, icon] = { passed: ["good", "✓"], failed: ["bad", "✗"], unreached: ["muted", "–"] }[result];
    const mark = createHtml("span", { role: "img", "aria-label": t(`workshop.status.${result}`) }, icon);
    return createHtml("li", { class: className }, mark, t(`checks.${name}`));
  });
  return items.length > 0 && createHtml("ul", { class: "checks" }, ...items);
}

/** @param {import("./judge/types").Report} report @param {Task} task */
export function renderReport({ checks, earlier: earlierStep, failure, remarks = [], tree, logs }, task) {
  const href = buildFragment({ view: "workshop", task, calls: true });
  return [
    renderChecklist(checks),
    earlierStep &&
      createHtml(
        "p",
        {},
        `${t("workshop.failing-prerequisite")} `,
        renderTaskLink(earlierStep, t(`task.${earlierStep}`)),
      ),
    ...remarks.map((remark) => renderSentences(remark)),
    failure && renderFailure(failure, task),
    tree && createHtml("p", { class: "actions" }, createHtml("a", { class: "button", href }, t("calls.open"))),
    ...renderLogs(logs),
    !failure && tree && logs.length > 0 && renderSentences({ key: "workshop.logged-call", args: { call: tree.call } }),
  ];
}

/**
 * Returns the lines of `task` that `failure` refers to, each with its CSS class.
 * @param {Failure | undefined} failure
 * @param {Task} task
 */
export function getMarkedLines(failure, task) {
  const findings = [failure?.slip ?? failure?.pitfall, failure?.fact, failure?.slip ? undefined : failure?.cause];
  return findings.flatMap((finding) =>
    finding?.place?.step === task ? { line: finding.place.line, className: finding.isEffect ? "noted" : "faulty" } : [],
  );
}
