// The game screen. Controls call `actions.js`, which updates `state`. After each update, `engine-requests.js` sends
// the queries that the new state needs, and the screen is rendered again.

import { watchConnection } from "../connection.js";
import { getById, isTyping, onClick } from "../dom.js";
import { formatMessage, t } from "../language.js";
import { announceText } from "../notice.js";
import {
  loadFromUrl,
  playCell,
  redoMove,
  requestQuery,
  setPaused,
  startNewGame,
  toggleValues,
  undoMove,
} from "./actions.js";
import { formatHint, renderCommentary } from "./commentary.js";
import { syncQueries } from "./engine-requests.js";
import { bindOptions, renderOptions } from "./options.js";
import { formatStatus, renderGame } from "./render.js";
import { renderScore } from "./score.js";
import { getMoves, getTurn } from "./session.js";
import { bindSetup, closeSetup } from "./setup.js";
import { getPhase, state, subscribeToState } from "./state.js";

/** Each button's element id, shortcut key and action. @type {[string, string | null, () => void][]} */
const BUTTONS = [
  ["new", "n", () => startNewGame()],
  ["undo", "u", undoMove],
  ["redo", "r", redoMove],
  ["hint", "h", () => requestQuery("hint")],
  ["values", "v", toggleValues],
  ["pause", "p", () => setPaused(!state.session.isPaused)],
  ["confirm", null, () => state.positionState.selectedCell && playCell(state.positionState.selectedCell)],
];

let screenSignal = AbortSignal.abort();

/** @type {import("../view").View["open"]} */
export function open(params, signal) {
  screenSignal = signal;
  screenSignal.addEventListener("abort", closeSetup);
  return loadFromUrl(params, signal);
}

export function redraw() {
  renderGame();
  renderScore(state.players);
  renderOptions();
  renderCommentary();
}

/** Returns the text for screen readers: the hint if there is one, or else the last move and the status. */
function formatAnnouncement() {
  const { session, positionState } = state;
  const [cell, side] = [getMoves(session).at(-1), getTurn(session, session.shown - 1).toUpperCase()];
  const moveText = positionState.explanation
    ? formatMessage(positionState.explanation.message)
    : cell && t("play.played", { side, cell });
  return formatHint() ?? `${moveText ?? ""} ${formatStatus()}`.trim();
}

/** @param {KeyboardEvent} event */
function handleKeyDown(event) {
  if (screenSignal.aborted || getById("play").inert || isTyping(event)) return;
  const [id] = BUTTONS.find(([, key]) => key === event.key.toLowerCase()) ?? [];
  if (id && !getById(id).hidden) getById(id).click();
  const { cols, rows } = state.session.opening.rules;
  if (cols === 3 && rows === 3 && /^[1-9]$/.test(event.key))
    getById("board").querySelectorAll("button")[Number(event.key) - 1].click();
}

for (const [id, , action] of BUTTONS) onClick(id, action);
addEventListener("keydown", handleKeyDown);
bindOptions();
bindSetup();
watchConnection(() => screenSignal.aborted || getById("play").inert || renderGame());
subscribeToState(() => {
  if (screenSignal.aborted) return;
  syncQueries(screenSignal);
  redraw();
  if (getPhase() !== "pending") announceText(formatAnnouncement());
});
