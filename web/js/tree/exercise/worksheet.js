// The tree that a student fills in. Lengths are in ems, so that the font size scales it to a screen or a printed
// page.

import { createHtml, createSvg, getById, replaceChildren } from "../../dom.js";
import { t } from "../../language.js";
import { estimateWidthEms, getNodeCaption, getNodeTitle, listTitledLevels } from "../shared.js";
import { state, usesPruning } from "./state.js";

/** @typedef {import("../../types").TreeNode} TreeNode */

const [NAME_HEIGHT, EDGE_HEIGHT, INPUT_HEIGHT, NODE_PADDING, NODE_GAP] = [1.1, 2.7, 1.6, 0.4, 0.3];
/** The font size of names, probabilities and level titles. */
const SMALL_FONT_SIZE = 0.8;
/**
 * The position of a prune button, as a fraction of its edge's length. There, sibling edges are far enough apart for
 * touch.
 */
const PRUNE_BUTTON_FRACTION = 0.66;
const FIELD_SYMBOLS = { value: "", alpha: "α", beta: "β" };

/** @template {HTMLElement} E @param {E} element @param {number} x @param {number} y */
function positionElement(element, x, y) {
  Object.assign(element.style, { left: `${x}em`, top: `${y}em` });
  return element;
}

/** Returns the answer fields of the inner `node`. @param {TreeNode} node */
const getFields = (node) => /** @type {const} */ (["value", "alpha", "beta"]).slice(0, node.window ? 3 : 1);

/** @param {TreeNode} node */
const getBoxHeight = (node) => getFields(node).length * INPUT_HEIGHT + NODE_PADDING;

/** @param {TreeNode} node @param {"value" | "alpha" | "beta"} field */
function renderAnswerInput(node, field) {
  const input = createHtml("input", {
    "data-answer": `${node.id} ${field}`,
    "aria-label": `${node.name}, ${getNodeTitle(node)}: ${FIELD_SYMBOLS[field] || t("practice.value")}`,
    autocomplete: "off",
    autocapitalize: "off",
    enterkeyhint: "next",
  });
  input.value = state.answers[node.id]?.[field] ?? "";
  return createHtml("label", {}, FIELD_SYMBOLS[field], input);
}

/** @param {TreeNode} node @param {number} width */
function renderNode(node, width) {
  const children = node.isLeaf ? [node.value] : getFields(node).map((field) => renderAnswerInput(node, field));
  const attributes = {
    class: `node-box ${node.isLeaf ? "leaf" : node.player}`,
    "data-node": node.id,
    "data-answer": `${node.id} node`,
  };
  const { probability } = node;
  const element = createHtml(
    "div",
    attributes,
    probability &&
      createHtml("span", { class: "probability", title: t("tree.probability", { probability }) }, probability),
    createHtml("span", { class: "name" }, getNodeCaption(node)),
    ...children,
  );
  element.style.width = `${width}em`;
  return element;
}

/** @param {TreeNode} node */
function renderPruneButton(node) {
  const label = t("practice.prune", { node: node.name ?? "" });
  return createHtml(
    "button",
    { type: "button", class: "prune-button", "data-answer": `${node.id} pruned`, "aria-label": label },
    "✕",
  );
}

export function renderWorksheet() {
  const nodes = state.exercise?.nodes ?? [];
  const estimateSmallWidth = (/** @type {string | null} */ text) => estimateWidthEms(text) * SMALL_FONT_SIZE;
  const minColumnWidths = nodes.map((node) => {
    const smallWidths = [getNodeCaption(node), node.probability].map(estimateSmallWidth);
    return (Math.max(estimateWidthEms(node.value), ...smallWidths) + 0.9) / node.width;
  });
  const columnWidth = Math.max(2.6, ...minColumnWidths);
  const hasProbabilities = nodes.some((node) => node.probability);
  const levelHeight = NAME_HEIGHT * (hasProbabilities ? 2 : 1) + Math.max(...nodes.map(getBoxHeight)) + EDGE_HEIGHT;
  const leftMargin = hasProbabilities ? 4.4 : 2.8;
  const getPosition = (/** @type {TreeNode} */ node) => [
    leftMargin + node.column * columnWidth,
    node.depth * levelHeight + NAME_HEIGHT,
  ];
  const width = leftMargin + Math.max(...nodes.map((node) => node.column + node.width / 2)) * columnWidth;
  const height = Math.max(...nodes.map((node) => getPosition(node)[1])) + INPUT_HEIGHT + 2 * NODE_PADDING;
  const edges = createSvg("svg", { "aria-hidden": true, viewBox: `0 0 ${width} ${height}` });
  /** @type {HTMLElement[]} */
  const elements = listTitledLevels(nodes).map((node) =>
    positionElement(
      createHtml("div", { class: "level-label" }, createHtml("small", {}, getNodeTitle(node))),
      0,
      getPosition(node)[1],
    ),
  );

  /** Adds the subtree at `index` in post-order, so that the tab order follows the search. @param {number} index */
  function addSubtree(index) {
    const [x1, top] = getPosition(nodes[index]);
    const childIndices = [...nodes.keys()].filter((childIndex) => nodes[childIndex].parent === index);
    if (state.spec.options.order === "right-to-left") childIndices.reverse();
    for (const childIndex of childIndices) {
      const [x2, childTop] = getPosition(nodes[childIndex]);
      const [y1, y2] = [
        top + getBoxHeight(nodes[index]),
        childTop - NAME_HEIGHT * (nodes[childIndex].probability ? 2 : 1),
      ];
      edges.append(createSvg("line", { x1, y1, x2, y2, "data-node": nodes[childIndex].id }));
      const [x, y] = [x1 + (x2 - x1) * PRUNE_BUTTON_FRACTION, y1 + (y2 - y1) * PRUNE_BUTTON_FRACTION];
      if (usesPruning()) elements.push(positionElement(renderPruneButton(nodes[childIndex]), x, y));
      addSubtree(childIndex);
    }
    elements.push(positionElement(renderNode(nodes[index], nodes[index].width * columnWidth - NODE_GAP), x1, top));
  }
  addSubtree(0);
  replaceChildren(getById("exercise-tree"), edges, ...elements);
  getById("exercise-tree").style.setProperty("--width", String(width));
  getById("exercise-tree").style.setProperty("--height", String(height));
  renderPrunedSubtrees();
}

/** Fades the subtrees that the student has marked as pruned. */
export function renderPrunedSubtrees() {
  const prunedIds = usesPruning() ? Object.keys(state.answers).filter((id) => state.answers[id].pruned) : [];
  for (const element of getById("exercise-tree").querySelectorAll("[data-node]")) {
    const path = `${element.getAttribute("data-node")}.`;
    element.classList.toggle(
      "cut",
      prunedIds.some((id) => path.startsWith(`${id}.`)),
    );
  }
  for (const button of getById("exercise-tree").querySelectorAll(".prune-button")) {
    button.ariaPressed = String(prunedIds.includes(parseAnswerAttribute(button).node));
  }
}

/** Returns the node id and the answer field of an input, a prune button or a node element. @param {Element} element */
export function parseAnswerAttribute(element) {
  const [node, field] = (element.getAttribute("data-answer") ?? "").split(" ");
  return { node, field };
}
