// Renders the board, the status line, the buttons and the move list.

import { createBoard, isLargeSize } from "../board.js";
import { isDisconnected } from "../connection.js";
import { createButton, createHtml, getById, setAttributes, setEnabled, updateChildren } from "../dom.js";
import { t } from "../language.js";
import { goToMove, playCell, selectCell } from "./actions.js";
import { createLineAnnotations, createValueAnnotations } from "./annotations.js";
import { getMoves, getPosition, getTurn } from "./session.js";
import { findUndoRedoTarget, getDecisiveMove, getPhase, isComputer, state } from "./state.js";

const renderBoard = createBoard(getById("board"), (cell, _, needsConfirmation) =>
  needsConfirmation ? selectCell(cell) : playCell(cell),
);

export function formatStatus() {
  const { session, positionState, players } = state;
  const [result, turn] = [positionState.outcome?.result, getTurn(session)];
  if (result) return result === "draw" ? t("play.tie") : t("play.wins", { side: result.toUpperCase() });
  if (isDisconnected() && (getPhase() === "pending" || getPhase() === "computer")) return t("play.waiting");
  if (!isComputer(turn)) return t(players === turn ? "play.your-turn" : "play.turn", { side: turn.toUpperCase() });
  return t(session.isPaused ? "play.paused" : "play.thinking", { side: turn.toUpperCase() });
}

function renderHeadline() {
  const { session, positionState, players } = state;
  setAttributes(getById("status"), { "data-side": positionState.outcome?.result }).textContent = formatStatus();
  getById("confirm").hidden = !positionState.selectedCell || getPhase() !== "human";
  updateChildren(getById("confirm"), t("play.confirm", { cell: positionState.selectedCell ?? "" }));
  getById("pause").hidden = players === "computers" ? getPhase() === "over" : getPhase() !== "paused";
  updateChildren(getById("pause"), t(session.isPaused ? "play.resume" : "play.pause"));
}

function getAnnotations() {
  const { session, positionState } = state;
  if (positionState.previewLine)
    return createLineAnnotations(positionState.previewLine.split(" "), (index) =>
      getTurn(session, session.shown + index),
    );
  return positionState.values && createValueAnnotations(positionState.values);
}

function renderMoveList() {
  const { session } = state;
  const list = getById("move-list");
  const items = session.line.map(({ cell }, index) => {
    const attributes = {
      class: index < session.shown ? getTurn(session, index) : "muted",
      "aria-current": index === session.shown - 1 ? "step" : null,
    };
    const moveNumber = createHtml("small", {}, `${index + 1} `);
    return createHtml(
      "li",
      {},
      createButton(attributes, () => goToMove(index + 1), moveNumber, cell),
    );
  });
  list.hidden = !isLargeSize(session.opening.rules) || items.length === 0;
  const previousFirstChild = list.firstChild;
  updateChildren(list, ...items);
  const currentItem = list.querySelector("[aria-current]");
  if (currentItem instanceof HTMLElement && list.firstChild !== previousFirstChild)
    list.scrollTop = currentItem.offsetTop - list.clientHeight / 2;
}

export function renderGame() {
  const { session, positionState, showsValues } = state;
  const [moves, isHumanTurn] = [getMoves(session), getPhase() === "human"];
  renderHeadline();
  renderBoard({
    position: getPosition(session),
    isSelectable: (mark) => mark === "." && isHumanTurn,
    winningLines: positionState.outcome?.lines,
    lastCell: moves.at(-1),
    highlightedCell: isHumanTurn ? positionState.hint?.cell : getDecisiveMove()?.cell,
    selectedCell: isHumanTurn ? positionState.selectedCell : undefined,
    numberedCells: isLargeSize(session.opening.rules) ? moves : [],
    annotations: getAnnotations(),
  });
  renderMoveList();
  setEnabled("undo", findUndoRedoTarget(-1) !== undefined);
  setEnabled("redo", findUndoRedoTarget(1) !== undefined);
  setEnabled("hint", isHumanTurn);
  getById("hint").ariaBusy = String(positionState.pendingQueries.includes("hint"));
  getById("new").classList.toggle("primary", getPhase() === "over");
  getById("values").ariaPressed = String(showsValues);
  getById("play").dataset.phase = getPhase();
}
