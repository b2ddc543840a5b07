// A board widget that renders a position and reports the selected cell. It contains no game rules.

import { createHtml, createSvg, formatClasses, replaceChildren, setAttributes } from "./dom.js";
import { t } from "./language.js";

/**
 * @typedef {object} BoardProps
 * @property {string} position Rows of `x`, `o` and `.`, joined by `/`.
 * @property {(mark: string) => boolean} [isSelectable] Whether a cell that holds `mark` can be selected.
 * @property {string[][]} [winningLines]
 * @property {string} [lastCell] The cell of the last move.
 * @property {string | null} [highlightedCell]
 * @property {string} [selectedCell] The cell of a move that awaits confirmation.
 * @property {string[]} [numberedCells] The cells that show their move number, in move order.
 * @property {Map<string, Annotation>} [annotations] Annotations of empty cells, by cell name.
 */

/**
 * @typedef {object} Annotation
 * @property {string} kind The CSS class.
 * @property {string} text A few characters, which fit any cell.
 * @property {string} [longText] Replaces `text` if the cell is wide enough.
 * @property {string} ariaLabel
 */

/** In a cell narrower than this, a touch may hit a neighbour, so it needs confirmation. */
const MIN_TOUCH_TARGET_PX = 40;

/** A large board is rendered with a straight, closed grid. @param {{cols: number, rows: number}} size */
export const isLargeSize = ({ cols, rows }) => cols * rows > 25;

/** SVG paths of each mark. They are slightly irregular, to look hand-drawn. @type {Record<string, string[]>} */
const MARK_PATHS = {
  x: ["M28 27Q51 48 73 74", "M73 26Q48 49 27 73"],
  o: ["M55 24C39 21 24 33 24 51C24 66 36 77 51 76C66 76 77 64 76 49C76 36 66 25 50 24"],
};
/** The row and column offset of each navigation key. @type {Record<string, [number, number]>} */
const KEY_OFFSETS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -20],
  End: [0, 20],
  PageUp: [-20, 0],
  PageDown: [20, 0],
};

const clampIndex = (/** @type {number} */ index, /** @type {number} */ length) =>
  Math.max(0, Math.min(index, length - 1));

/** @param {string} mark @param {number} moveNumber Counted from 1, or 0 to show none. @param {Annotation} [annotation] */
function renderCellContent(mark, moveNumber, annotation) {
  if (mark !== ".") {
    const paths = MARK_PATHS[mark].map((d) => createSvg("path", { d, pathLength: 1 }));
    const markSvg = createSvg("svg", { class: mark, viewBox: "0 0 100 100", "aria-hidden": true }, ...paths);
    return [markSvg, moveNumber > 0 && createHtml("span", { class: "number" }, String(moveNumber))];
  }
  if (!annotation) return [];
  const longText = annotation.longText && createHtml("span", { class: "long-label" }, annotation.longText);
  return [
    createHtml(
      "span",
      { class: `value ${annotation.kind}` },
      longText,
      createHtml("span", { class: "short-label" }, annotation.text),
    ),
  ];
}

/**
 * Creates a board in `root`, and returns its render function.
 * @param {HTMLElement} root
 * @param {(cell: string, index: number, needsConfirmation: boolean) => void} [onSelect]
 */
export function createBoard(root, onSelect) {
  /** @type {HTMLButtonElement[]} */
  let buttons = [];
  let [cols, rows] = [0, 0];
  let isTouchInput = false;
  const winningLineGroup = createSvg("g");
  const grid = createHtml("div", { class: "cells", role: "grid" });
  const getColumnLetter = (/** @type {number} */ col) => String.fromCharCode(97 + col);
  const getCellName = (/** @type {number} */ index) =>
    `${getColumnLetter(index % cols)}${rows - Math.floor(index / cols)}`;
  const createRange = (/** @type {number} */ count) => [...Array(count).keys()];

  function buildGrid() {
    const isLargeBoard = isLargeSize({ cols, rows });
    buttons = createRange(cols * rows).map((index) => {
      const button = createHtml("button", { type: "button", tabindex: -1, "data-cell": getCellName(index) });
      button.addEventListener("click", ({ detail }) => {
        // `detail` is 0 for a click that the keyboard triggered.
        const needsConfirmation = detail > 0 && isTouchInput && button.offsetWidth < MIN_TOUCH_TARGET_PX;
        if (button.ariaDisabled !== "true") onSelect?.(getCellName(index), index, needsConfirmation);
      });
      button.addEventListener("focus", () => setTabStop(index));
      return button;
    });
    setTabStop(Math.floor(rows / 2) * cols + Math.floor(cols / 2));
    const renderRowCells = (/** @type {number} */ row) =>
      buttons.slice(row * cols, (row + 1) * cols).map((button) => createHtml("div", { role: "gridcell" }, button));
    replaceChildren(
      grid,
      ...createRange(rows).map((row) => createHtml("div", { class: "rank", role: "row" }, ...renderRowCells(row))),
    );
    const [lineInset, skippedBorderCount] = isLargeBoard ? [0, 0] : [0.07, 1];
    /** Offsets a grid line's control point, so that a small board's lines are slightly curved. @param {number} coordinate */
    function bendLine(coordinate) {
      if (isLargeBoard) return coordinate;
      return coordinate + (coordinate % 2 ? 0.03 : -0.025);
    }
    const horizontalPaths = createRange(rows + 1)
      .slice(skippedBorderCount, rows + 1 - skippedBorderCount)
      .map((y) => `M${lineInset} ${y}Q${cols / 2} ${bendLine(y)} ${cols - lineInset} ${y}`);
    const verticalPaths = createRange(cols + 1)
      .slice(skippedBorderCount, cols + 1 - skippedBorderCount)
      .map((x) => `M${x} ${lineInset}Q${bendLine(x)} ${rows / 2} ${x} ${rows - lineInset}`);
    const renderLabels = (/** @type {string} */ className, /** @type {string[]} */ texts) =>
      createHtml(
        "div",
        { class: className, "aria-hidden": true },
        ...texts.map((text) => createHtml("span", {}, text)),
      );
    const overlay = createSvg(
      "svg",
      { class: "drawing", viewBox: `0 0 ${cols} ${rows}`, "aria-hidden": true },
      createSvg("path", { class: "rules", d: [...horizontalPaths, ...verticalPaths].join("") }),
      winningLineGroup,
    );
    replaceChildren(
      root,
      renderLabels(
        "ranks",
        createRange(rows).map((row) => String(rows - row)),
      ),
      grid,
      overlay,
      renderLabels("files", createRange(cols).map(getColumnLetter)),
    );
    root.classList.add("board");
    root.classList.toggle("large", isLargeBoard);
    root.style.setProperty("--cols", String(cols));
    root.style.setProperty("--rows", String(rows));
  }

  /** @param {number} tabStopIndex */
  function setTabStop(tabStopIndex) {
    for (const [index, button] of buttons.entries()) button.tabIndex = index === tabStopIndex ? 0 : -1;
  }

  grid.addEventListener("pointerdown", ({ pointerType }) => {
    isTouchInput = pointerType === "touch";
  });
  grid.addEventListener("keydown", (event) => {
    const offset = KEY_OFFSETS[event.key];
    if (!offset || event.altKey) return;
    event.preventDefault();
    const focusedIndex = buttons.findIndex((button) => button.tabIndex === 0);
    const row = clampIndex(Math.floor(focusedIndex / cols) + offset[0], rows);
    const col = clampIndex((focusedIndex % cols) + offset[1], cols);
    buttons[row * cols + col].focus();
  });

  /** @param {string[]} line */
  function renderWinningLine(line) {
    const endIndices = [line[0], line[line.length - 1]].map((name) =>
      buttons.findIndex((button) => button.dataset.cell === name),
    );
    const [[x1, y1], [x2, y2]] = endIndices.map((index) => [(index % cols) + 0.5, Math.floor(index / cols) + 0.5]);
    const [dx, dy] = [Math.sign(x2 - x1) * 0.36, Math.sign(y2 - y1) * 0.36];
    return createSvg("path", {
      class: "winning-line",
      pathLength: 1,
      d: `M${x1 - dx} ${y1 - dy}L${x2 + dx} ${y2 + dy}`,
    });
  }

  /** @param {BoardProps} props */
  return function renderBoard({
    position,
    isSelectable = () => false,
    winningLines = [],
    lastCell,
    highlightedCell,
    selectedCell,
    numberedCells = [],
    annotations,
  }) {
    const rowTexts = position.split("/");
    if (rowTexts.length !== rows || rowTexts[0].length !== cols) {
      [cols, rows] = [rowTexts[0].length, rowTexts.length];
      buildGrid();
    }
    grid.ariaLabel = t("board.label", { cols, rows });
    for (const [index, mark] of [...rowTexts.join("")].entries()) {
      const [button, name] = [buttons[index], getCellName(index)];
      const [annotation, moveNumber] = [annotations?.get(name), numberedCells.indexOf(name) + 1];
      const content =
        mark === "."
          ? [annotation?.kind, annotation?.text, annotation?.longText].join(" ").trim()
          : `${mark}${moveNumber || ""}`;
      // Replacing an unchanged mark would restart its animation.
      if (button.dataset.content !== content)
        replaceChildren(button, ...renderCellContent(mark, moveNumber, annotation));
      const labelParts = mark === "." ? [t("board.empty"), annotation?.ariaLabel] : [mark.toUpperCase()];
      const isFaded = winningLines.length > 0 && !winningLines.flat().includes(name);
      setAttributes(button, {
        class: formatClasses({
          cell: true,
          last: name === lastCell,
          highlighted: name === highlightedCell,
          selected: name === selectedCell,
          dimmed: isFaded,
        }),
        "data-content": content,
        "aria-disabled": !isSelectable(mark),
        "aria-label": [name, ...labelParts, moveNumber && t("board.numbered", { number: moveNumber })]
          .filter(Boolean)
          .join(", "),
      });
    }
    if (winningLineGroup.dataset.lines !== String(winningLines))
      replaceChildren(winningLineGroup, ...winningLines.map(renderWinningLine));
    winningLineGroup.dataset.lines = String(winningLines);
  };
}
