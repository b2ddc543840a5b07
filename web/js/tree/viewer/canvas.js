// Renders the unfolded part of a search tree as SVG, in a scrollable container.

import { createHtml, createSvg, formatClasses, replaceChildren, setAttributes } from "../../dom.js";
import { t } from "../../language.js";
import { getNodeTitle, listTitledLevels } from "../shared.js";
import { enableDragScrolling } from "./drag-scroll.js";
import { computeNodeSize, getBoxHeight, getDetailLines, NAME_HEIGHT, PROBABILITY_HEIGHT, renderNode } from "./node.js";

/** @typedef {import("../../types").TreeNode} TreeNode */
/** @typedef {import("../../types").TreeView} TreeView */

/** In CSS pixels. The left margin holds the titles of the level bands. */
const MARGIN = { left: 48, leftWithChance: 68, right: 6, top: 8, bottom: 4 };
/** In unscaled tree coordinates. */
const [MIN_EDGE_HEIGHT, BOTTOM_PADDING] = [24, 16];
/**
 * These scales keep all text at 11 px or more. A tree scrolls instead of shrinking further, unless the user zooms out.
 * A board with only a name and a value can be smaller, because that text is enlarged.
 */
const [MIN_READABLE_SCALE, MIN_PLAIN_BOARD_SCALE] = [0.92, 0.62];
/** The maximum factor by which a board node's text is enlarged to compensate for a small scale. */
const MAX_TEXT_SCALE = 1.5;
const [MAX_FIT_SCALE, MAX_ZOOM_SCALE, MAX_SPACING_FACTOR] = [1.4, 3, 1.5];

/** @param {HTMLElement} container */
export function createCanvas(container) {
  const [bandLayer, edgeLayer, nodeLayer] = [
    createHtml("div", { "aria-hidden": true }),
    createSvg("g"),
    createSvg("g"),
  ];
  const treeGroup = createSvg("g", {}, edgeLayer, nodeLayer);
  const root = createSvg("svg", { role: "group" }, treeGroup);
  const scrollContent = createHtml("div", {}, bandLayer, root);
  container.append(scrollContent);

  /**
   * Each node's SVG group, and a signature of its content, by node id.
   * @type {Map<string, {signature: string, group: SVGGElement}>}
   */
  let renderedNodes = new Map();
  /** @type {TreeView | undefined} */
  let view;
  /** The scale that the user has selected. @type {number | "fit" | undefined} */
  let zoom;
  /** @type {ReturnType<typeof computeLayout> | undefined} */
  let layout;

  /** @param {TreeView} view */
  function computeLayout({ nodes, hasChanceNodes }) {
    const nodeSize = computeNodeSize(nodes);
    const maxDepth = Math.max(...nodes.map((node) => node.depth));
    const getMaxBoxHeight = (/** @type {TreeNode[]} */ nodes) =>
      Math.max(...nodes.map((node) => getBoxHeight(nodeSize, node)));
    const nodeHeight = getMaxBoxHeight(nodes);
    const lastLevelHeight =
      NAME_HEIGHT + getMaxBoxHeight(nodes.filter((node) => node.depth === maxDepth)) + BOTTOM_PADDING;
    const treeWidth = Math.max(...nodes.map((node) => node.column + node.width / 2)) * nodeSize.columnWidth;
    const minLevelHeight = NAME_HEIGHT + nodeHeight + MIN_EDGE_HEIGHT + (hasChanceNodes ? PROBABILITY_HEIGHT : 0);
    const leftMargin = hasChanceNodes ? MARGIN.leftWithChance : MARGIN.left;
    // Uses the outer size, which does not change when a scroll bar appears.
    const availableWidth = container.offsetWidth - leftMargin - MARGIN.right;
    const availableHeight = container.offsetHeight - MARGIN.top - MARGIN.bottom;
    const fitScale = Math.min(
      availableWidth / treeWidth,
      availableHeight / (maxDepth * minLevelHeight + lastLevelHeight),
      MAX_FIT_SCALE,
    );
    const isPlainBoard = nodes[0].board !== null && nodes.every((node) => getDetailLines(node).length === 0);
    const defaultScale = Math.max(fitScale, isPlainBoard ? MIN_PLAIN_BOARD_SCALE : MIN_READABLE_SCALE);
    const scale = zoom === "fit" ? fitScale : (zoom ?? defaultScale);
    // Spare height lengthens the edges, which would otherwise be almost horizontal in a wide tree.
    const stretchedLevelHeight = Math.min(
      (availableHeight / scale - lastLevelHeight) / Math.max(maxDepth, 1),
      minLevelHeight + Math.max(40, treeWidth / 8),
    );
    const levelHeight = Math.max(minLevelHeight, stretchedLevelHeight);
    // Spare width increases the spacing between nodes.
    const spacingFactor = Math.max(1, Math.min(availableWidth / (treeWidth * scale), MAX_SPACING_FACTOR));
    const scaledWidth = treeWidth * spacingFactor * scale;
    const left = leftMargin + Math.max(0, (availableWidth - scaledWidth) / 2);
    const extent = {
      x: left + scaledWidth + MARGIN.right,
      y: MARGIN.top + (maxDepth * levelHeight + lastLevelHeight) * scale,
    };
    return {
      nodeSize,
      columnWidth: nodeSize.columnWidth * spacingFactor,
      nodeHeight,
      levelHeight,
      fitScale,
      scale,
      left,
      extent,
    };
  }

  /** @typedef {ReturnType<typeof computeLayout>} Layout */

  /** Returns the top centre of the node's box. @param {Layout} layout @param {TreeNode} node */
  const getNodePosition = ({ columnWidth, levelHeight }, node) => ({
    x: node.column * columnWidth,
    y: node.depth * levelHeight + NAME_HEIGHT,
  });

  /** @param {TreeView} view @param {Layout} layout */
  function renderBands({ nodes }, { scale, levelHeight, nodeHeight }) {
    const bands = listTitledLevels(nodes).map((node) => {
      const { depth, player, title, board } = node;
      const isX = board ? title.startsWith("X") : player === "max";
      const playerClass = isX ? "x" : "o";
      const className = `band ${player === "chance" ? player : playerClass}`;
      const band = createHtml("div", { class: className }, createHtml("span", {}, getNodeTitle(node)));
      band.style.top = `${MARGIN.top + (depth * levelHeight + NAME_HEIGHT - 4) * scale}px`;
      band.style.height = `${(nodeHeight + 8) * scale}px`;
      return band;
    });
    replaceChildren(bandLayer, ...bands);
  }

  /** @param {TreeView} view @param {Layout} layout */
  function renderEdges({ nodes, movingIndex, kind }, layout) {
    /** SVG path data by `class` attribute. @type {Record<string, string>} */
    const paths = { "cutoff-marker": "" };
    for (const [index, node] of nodes.entries()) {
      if (node.parent === null) continue;
      const parent = nodes[node.parent];
      const [startPoint, endPoint] = [getNodePosition(layout, parent), getNodePosition(layout, node)];
      startPoint.y += getBoxHeight(layout.nodeSize, parent);
      endPoint.y -= NAME_HEIGHT + (node.probability ? PROBABILITY_HEIGHT : 0);
      const isMoving = index === movingIndex;
      const { phase, isPrincipal, isPlayedMove } = node;
      const className = formatClasses({
        edge: true,
        [phase]: true,
        principal: isPrincipal,
        played: isPlayedMove,
        moving: isMoving,
        undoing: isMoving && kind === "undo",
      });
      paths[className] = `${paths[className] ?? ""}M${startPoint.x} ${startPoint.y}L${endPoint.x} ${endPoint.y}`;
      if (phase === "pruned" && parent.phase !== "pruned") {
        paths["cutoff-marker"] +=
          `M${(startPoint.x + endPoint.x) / 2 - 5} ${(startPoint.y + endPoint.y) / 2 - 5}l10 10m0 -10l-10 10`;
      }
    }
    const pathEntries = Object.entries(paths).reverse();
    replaceChildren(edgeLayer, ...pathEntries.map(([className, d]) => createSvg("path", { class: className, d })));
  }

  /** Recreates only the nodes whose content has changed. @param {TreeView} view @param {Layout} layout */
  function renderNodes({ nodes, currentIndex }, layout) {
    const focusedId = document.activeElement?.getAttribute("data-id");
    const nextRenderedNodes = new Map();
    for (const [index, node] of nodes.entries()) {
      const signature = JSON.stringify([
        { ...node, column: 0, parent: 0 },
        index === currentIndex,
        layout.nodeSize,
        root.ariaLabel,
      ]);
      const previousNode = renderedNodes.get(node.id);
      const isUnchanged = previousNode?.signature === signature;
      const group = isUnchanged
        ? previousNode.group
        : nodeLayer.appendChild(renderNode(node, index === currentIndex, layout.nodeSize));
      const { x, y } = getNodePosition(layout, node);
      setAttributes(group, { transform: `translate(${x} ${y})` });
      nextRenderedNodes.set(node.id, { signature, group });
    }
    for (const [id, { group }] of renderedNodes) if (nextRenderedNodes.get(id)?.group !== group) group.remove();
    renderedNodes = nextRenderedNodes;
    if (focusedId) renderedNodes.get(focusedId)?.group.focus({ preventScroll: true });
  }

  function renderTree() {
    if (!view || container.offsetWidth === 0) return;
    layout = computeLayout(view);
    root.ariaLabel = t("tree.label");
    Object.assign(scrollContent.style, {
      width: `${Math.floor(layout.extent.x)}px`,
      height: `${Math.floor(layout.extent.y)}px`,
    });
    setAttributes(treeGroup, { transform: `translate(${layout.left} ${MARGIN.top}) scale(${layout.scale})` });
    const textScale = view.nodes[0].board
      ? Math.max(1, Math.min(MIN_READABLE_SCALE / layout.scale, MAX_TEXT_SCALE))
      : 1;
    root.style.setProperty("--boost", String(textScale));
    renderBands(view, layout);
    renderEdges(view, layout);
    renderNodes(view, layout);
  }

  /** Scrolls the container, but never the page, to show `node`. @param {TreeNode} node */
  function scrollToNode(node) {
    if (!layout) return;
    const { x, y } = getNodePosition(layout, node);
    const [centreX, top] = [layout.left + x * layout.scale, (y - NAME_HEIGHT) * layout.scale];
    const bottom =
      top + MARGIN.top + (NAME_HEIGHT + layout.nodeHeight + (node.isLeaf ? 0 : layout.levelHeight)) * layout.scale;
    const centredScrollLeft = centreX - (container.clientWidth + MARGIN.left) / 2;
    if (node.parent === null || Math.abs(centredScrollLeft - container.scrollLeft) > container.clientWidth / 3)
      container.scrollLeft = centredScrollLeft;
    container.scrollTop = Math.min(top, Math.max(container.scrollTop, bottom - container.clientHeight));
  }

  /** Zooms by `factor` about the point (`x`, `y`) of the container, by default its centre. @param {number} factor */
  function zoomBy(factor, x = container.clientWidth / 2, y = container.clientHeight / 2) {
    if (!layout) return;
    const previousLayout = layout;
    const [anchorX, anchorYFraction] = [
      (container.scrollLeft + x - previousLayout.left) / previousLayout.scale,
      (container.scrollTop + y) / previousLayout.extent.y,
    ];
    zoom = Math.max(previousLayout.fitScale, Math.min(previousLayout.scale * factor, MAX_ZOOM_SCALE));
    renderTree();
    container.scrollTo(layout.left + anchorX * layout.scale - x, anchorYFraction * layout.extent.y - y);
  }

  enableDragScrolling(container);
  new ResizeObserver(renderTree).observe(container, { box: "border-box" });
  container.addEventListener(
    "wheel",
    (event) => {
      // Browsers also report a touchpad pinch as a wheel event with `ctrlKey`.
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const bounds = container.getBoundingClientRect();
      zoomBy(Math.exp(-event.deltaY / 300), event.clientX - bounds.left, event.clientY - bounds.top);
    },
    { passive: false },
  );

  return {
    /** @param {TreeView} nextView */
    render(nextView) {
      const hasStepped = view?.step !== nextView.step;
      view = nextView;
      renderTree();
      if (hasStepped) scrollToNode(nextView.nodes[nextView.currentIndex]);
    },
    zoomBy,
    zoomToFit() {
      zoom = "fit";
      renderTree();
    },
    /** Resets the view and the zoom before another tree is rendered. */
    reset() {
      view = undefined;
      zoom = undefined;
    },
    /** Removes the tree, while another is loading. */
    clear() {
      view = undefined;
      renderedNodes = new Map();
      for (const layer of [bandLayer, edgeLayer, nodeLayer]) replaceChildren(layer);
    },
    /** Returns the node on which the event occurred, if that node can be folded or unfolded. @param {Event} event */
    getEventNode({ target }) {
      const id = target instanceof Element && target.closest("[role=button]")?.getAttribute("data-id");
      return view?.nodes.find((node) => node.id === id);
    },
  };
}
