// Renders one node of the tree view: its name, and a box with its board, its value, and its window or arithmetic.

import { createSvg, formatClasses } from "../../dom.js";
import { t } from "../../language.js";
import { estimateWidthEms, getNodeCaption, getNodeTitle } from "../shared.js";

/** @typedef {import("../../types").TreeNode} TreeNode */
/**
 * The dimensions that all nodes of a tree share, in unscaled tree coordinates.
 * @typedef {{columnWidth: number, cellSize: number, boardHeight: number}} NodeSize
 */

export const NAME_HEIGHT = 16;
export const PROBABILITY_HEIGHT = 14;
const [VALUE_HEIGHT, DETAIL_LINE_HEIGHT, NODE_GAP] = [25, 14, 6];
const [VALUE_FONT_SIZE, SMALL_FONT_SIZE] = [14, 12];

/** Returns the lines below the value: α and β, or a chance node's arithmetic. @param {TreeNode} node */
export const getDetailLines = (node) =>
  node.window?.map((bound, index) => `${"αβ"[index]} = ${bound}`) ?? node.arithmetic;

/** @param {TreeNode[]} nodes @returns {NodeSize} */
export function computeNodeSize(nodes) {
  const rowTexts = nodes[0].board?.split("/") ?? [];
  const cols = rowTexts[0]?.length ?? 0;
  const cellSize = rowTexts.length > 0 ? Math.max(7, Math.min(14, 90 / Math.max(rowTexts.length, cols))) : 0;
  let columnWidth = Math.max(34, cols * cellSize + 18);
  for (const node of nodes) {
    const smallTexts = [
      getNodeCaption(node),
      node.probability,
      ...getDetailLines(node).map((line) => line.replaceAll(" ", "")),
    ];
    const maxTextWidth = Math.max(
      estimateWidthEms(node.value?.replace(" ", "") ?? "") * VALUE_FONT_SIZE,
      ...smallTexts.map((text) => estimateWidthEms(text) * SMALL_FONT_SIZE),
    );
    columnWidth = Math.max(columnWidth, (maxTextWidth + 2 * NODE_GAP) / node.width);
  }
  return { columnWidth, cellSize, boardHeight: cellSize && rowTexts.length * cellSize + 3 };
}

/** @param {NodeSize} size @param {TreeNode} node */
export const getBoxHeight = (size, node) =>
  size.boardHeight + VALUE_HEIGHT + getDetailLines(node).length * DETAIL_LINE_HEIGHT;

/** @param {string} position @param {number | null} lastCellIndex The cell index of the last move. @param {number} cellSize */
function renderMiniBoard(position, lastCellIndex, cellSize) {
  const rowTexts = position.split("/");
  const [cols, markRadius] = [rowTexts[0].length, cellSize * 0.27];
  const [left, top] = [(-cols * cellSize) / 2, 5];
  const paths = { last: "", lines: "", x: "", o: "" };
  for (let col = 1; col < cols; col++) paths.lines += `M${left + col * cellSize} ${top}v${rowTexts.length * cellSize}`;
  for (let row = 1; row < rowTexts.length; row++) paths.lines += `M${left} ${top + row * cellSize}h${cols * cellSize}`;
  for (const [index, mark] of [...rowTexts.join("")].entries()) {
    const [x, y] = [left + ((index % cols) + 0.5) * cellSize, top + (Math.floor(index / cols) + 0.5) * cellSize];
    if (mark === "x")
      paths.x += `M${x - markRadius} ${y - markRadius}l${2 * markRadius} ${2 * markRadius}m0 ${-2 * markRadius}l${-2 * markRadius} ${2 * markRadius}`;
    if (mark === "o") paths.o += `M${x} ${y - markRadius}a${markRadius} ${markRadius} 0 1 0 0.01 0`;
    if (index === lastCellIndex) paths.last = `M${x} ${y}h0`;
  }
  return Object.entries(paths).map(([name, d]) =>
    createSvg("path", { class: name, d, "stroke-width": name === "last" ? cellSize : null }),
  );
}

/** Renders the "played" label on the bottom edge of a node. @param {number} y */
function renderPlayedBadge(y) {
  const text = t("tree.played");
  const halfWidth = (estimateWidthEms(text) * SMALL_FONT_SIZE) / 2 - 2;
  const background = createSvg("path", { d: `M${-halfWidth} ${y}H${halfWidth}` });
  return createSvg("g", { class: "badge" }, background, createSvg("text", { class: "small", y: y + 4 }, text));
}

/** @param {TreeNode} node @param {boolean} isCurrent @param {NodeSize} size */
export function renderNode(node, isCurrent, size) {
  const detailLines = getDetailLines(node);
  const [width, height] = [node.width * size.columnWidth - NODE_GAP, getBoxHeight(size, node)];
  const valueBaseline = size.boardHeight + VALUE_HEIGHT - 7;
  const labelParts = [
    node.name ?? t("tree.root"),
    node.isLeaf ? t("tree.leaf") : getNodeTitle(node),
    node.probability && t("tree.probability", { probability: node.probability }),
    node.value,
    ...detailLines,
    node.isTableHit ? t("legend.table-hit") : t(`phase.${node.phase}`),
    node.isPlayedMove && t("tree.played"),
  ];
  const { isPrincipal, isPlayedMove } = node;
  const innerRadius = node.player === "chance" ? 18 : 9;
  return createSvg(
    "g",
    {
      class: formatClasses({
        node: true,
        [node.player]: !node.isLeaf,
        [node.phase]: true,
        principal: isPrincipal,
        played: isPlayedMove,
        current: isCurrent,
      }),
      "data-id": node.id,
      role: node.isLeaf ? "img" : "button",
      tabindex: node.isLeaf ? null : 0,
      "aria-expanded": node.isLeaf ? null : !node.isCollapsed,
    },
    createSvg("title", {}, labelParts.filter(Boolean).join(", ")),
    createSvg("rect", { x: -width / 2, width, height, rx: node.isLeaf ? 3 : innerRadius }),
    ...(node.board ? renderMiniBoard(node.board, node.cell, size.cellSize) : []),
    createSvg("text", { class: "node-value", y: valueBaseline }, node.value),
    node.name && createSvg("text", { class: "small name", y: -4 }, getNodeCaption(node)),
    node.probability && createSvg("text", { class: "small probability", y: -NAME_HEIGHT - 2 }, node.probability),
    ...detailLines.map((text, index) =>
      createSvg("text", { class: "small", y: valueBaseline + (index + 1) * DETAIL_LINE_HEIGHT }, text),
    ),
    node.isCollapsed && !isPlayedMove && createSvg("text", { class: "small", y: height + 11 }, "⋯"),
    node.isTableHit && createSvg("text", { y: height + 14 }, "↺"),
    isPlayedMove && renderPlayedBadge(height + 5),
  );
}
