// "Watch my code think": the call tree of a learner's code, with controls to step through it.

import {
  createHtml,
  formatClasses,
  getById,
  getControl,
  replaceChildren,
  setAttributes,
  setEnabled,
  updateChildren,
} from "../dom.js";
import { t } from "../language.js";
import { renderCard, renderTree } from "./diagram.js";
import { createMessage } from "./judge/format.js";
import { renderCause, renderTaskLink } from "./report.js";
import { renderSentences } from "./rich-text.js";
import { createTreeViewUrl } from "./worked-example.js";

/** @typedef {import("./judge/types").CallNode} CallNode */

/**
 * Returns the entry and exit events of every call under `node`, in execution order.
 * @param {CallNode} node
 * @returns {{node: CallNode, isEnd: boolean}[]}
 */
export const listEvents = (node) => [
  { node, isEnd: false },
  ...node.children.flatMap(listEvents),
  { node, isEnd: true },
];

/** @param {CallNode} tree */
export const findFaultEventIndex = (tree) => listEvents(tree).findLastIndex(({ node }) => node.isWrong);

/** @param {{node: CallNode, isEnd: boolean}} event */
function describeEvent({ node: { call, value }, isEnd }) {
  if (!isEnd) return createMessage("calls.called", { call });
  return value === undefined
    ? createMessage("calls.no-return", { call })
    : createMessage("calls.returns", { call, value });
}

/** @param {import("./judge/types").Report} report @param {CallNode} tree @param {import("./judge/types").Step} step @param {number} eventIndex */
export function renderCalls({ failure, earlier: earlierStep }, tree, step, eventIndex) {
  const events = listEvents(tree);
  /** @param {CallNode} node */
  function renderCallButton(node) {
    const isEventOfNode = (/** @type {{node: CallNode}} */ event) => event.node === node;
    const [entryIndex, exitIndex] = [events.findIndex(isEventOfNode), events.findLastIndex(isEventOfNode)];
    const classFlags = {
      call: true,
      wrong: node.isWrong,
      ahead: entryIndex > eventIndex,
      current: isEventOfNode(events[eventIndex]),
    };
    return createHtml(
      "button",
      {
        type: "button",
        class: formatClasses(classFlags),
        tabindex: -1,
        title: node.call,
        "data-event-index": exitIndex,
      },
      ...renderCard(node, exitIndex > eventIndex ? "…" : (node.value ?? "✗")),
      node.isWrong && createHtml("span", { class: "flag" }, t("calls.fault")),
    );
  }
  replaceChildren(getById("calls-tree"), renderTree(tree, renderCallButton));
  updateChildren(getById("calls-sentence"), renderSentences(describeEvent(events[eventIndex])));
  updateChildren(
    getById("calls-head"),
    createHtml("p", {}, renderTaskLink(step, `← ${t("calls.back")}`)),
    createHtml("h3", {}, t("calls.open")),
  );
  const comparisonUrl =
    (earlierStep ?? step) !== "finalScore" && tree.cells && createTreeViewUrl(tree.cells, earlierStep ?? step);
  updateChildren(
    getById("calls-story"),
    failure && renderSentences(...failure.fact.text),
    ...(failure ? renderCause({ ...failure, fact: { text: [] } }, step) : []),
    failure?.slip && renderSentences(...failure.slip.text),
    createHtml("p", { class: "muted small" }, t("calls.legend")),
    comparisonUrl && createHtml("p", { class: "small" }, createHtml("a", { href: comparisonUrl }, t("calls.compare"))),
  );
  setAttributes(getControl("calls-moment"), { max: events.length - 1 }).value = String(eventIndex);
  for (const id of ["calls-start", "calls-previous"]) setEnabled(id, eventIndex > 0);
  setEnabled("calls-next", eventIndex < events.length - 1);
  getById("calls-wrong").hidden = findFaultEventIndex(tree) < 0;
}

/** Scrolls the tree, but not the page, to the first card that matches `selector`. @param {string} selector */
export function scrollToCall(selector) {
  const container = getById("calls-tree");
  const [cardBounds, containerBounds] = [
    container.querySelector(selector)?.getBoundingClientRect(),
    container.getBoundingClientRect(),
  ];
  if (!cardBounds) return;
  if (cardBounds.left < containerBounds.left || cardBounds.right > containerBounds.right)
    container.scrollLeft += cardBounds.left - containerBounds.left - containerBounds.width / 3;
  if (cardBounds.top < containerBounds.top || cardBounds.bottom > containerBounds.bottom)
    container.scrollTop += cardBounds.top - containerBounds.top - containerBounds.height / 3;
}
