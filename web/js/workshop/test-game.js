// Renders a game against the learner's own code.

import { createBoard } from "../board.js";
import { getById, updateChildren } from "../dom.js";
import { t } from "../language.js";
import { formatPosition, getCellName } from "./diagram.js";
import { findWinningLine, getEmptyCells, getResult, getTurn } from "./judge/oracle.js";
import { renderFailure, renderLogs } from "./report.js";
import { renderSentences } from "./rich-text.js";

/** Clicks on the board bubble up to the workshop's root element. */
const renderBoard = createBoard(getById("test-game-board"));

/** @param {import("./state.js").TestGame} testGame */
function formatStatus({ cells, reply }) {
  const result = getResult(cells);
  if (result !== null) return result === 0 ? t("play.tie") : t("play.wins", { side: result > 0 ? "O" : "X" });
  if (getTurn(cells) === "X") return t("play.your-turn", { side: "X" });
  return reply?.failure ? t("test-game.no-move") : t("play.thinking", { side: "O" });
}

/** @param {import("./state.js").TestGame} testGame @param {import("./tasks.js").Task} task */
export function renderTestGame(testGame, task) {
  const { cells, lastMove, reply } = testGame;
  const failure = reply?.failure;
  const isHumanTurn = getResult(cells) === null && getTurn(cells) === "X";
  const line = findWinningLine(cells);
  const createIndexNote = (/** @type {number} */ cell) => ({ kind: "unknown", text: `${cell}`, ariaLabel: `${cell}` });
  getById("test-game-status").textContent = formatStatus(testGame);
  getById("test-game-status").classList.toggle("bad", Boolean(failure));
  getById("test-game-board").hidden = Boolean(failure?.call);
  renderBoard({
    position: formatPosition(cells),
    winningLines: line && [line.map(getCellName)],
    lastCell: lastMove === undefined ? undefined : getCellName(lastMove),
    annotations: new Map(getEmptyCells(cells).map((cell) => [getCellName(cell), createIndexNote(cell)])),
    isSelectable: (mark) => mark === "." && isHumanTurn,
  });
  updateChildren(getById("test-game-failure"), failure && renderFailure(failure, task));
  getById("test-game-retry").hidden = !failure;
  const lossNotice = getResult(cells) === -1 && renderSentences({ key: "test-game.bot-lost" });
  updateChildren(
    getById("test-game-notes"),
    lossNotice,
    reply?.remark && renderSentences(reply.remark),
    ...renderLogs(reply?.logs ?? []),
  );
}
