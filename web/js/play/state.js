// The game screen's state, and values derived from it. Only `actions.js` and `engine-requests.js` update it.

import { createSession, getTurn } from "./session.js";

/** @typedef {import("../types").GameState} Game */
/** @typedef {"outcome" | "move" | "hint" | "values" | "explanation" | "review"} QueryType */

/**
 * The state of the current position. It is replaced whenever the position changes, so it cannot become stale.
 * @typedef {object} PositionState
 * @property {QueryType[]} requestedQueries The queries that the user has explicitly requested.
 * @property {QueryType[]} pendingQueries The queries that the engine is processing.
 * @property {string} [selectedCell] A tapped cell that is played after confirmation.
 * @property {string} [previewLine] A variation to show on the board, as cell names joined by spaces.
 * @property {Pick<Game, "result" | "lines">} [outcome] The engine's response on whether the game is over.
 * @property {import("../types").MoveReply} [hint]
 * @property {import("../types").AnalysisReply} [values]
 * @property {import("../types").Explanation} [explanation] The explanation of the last move.
 * @property {import("../types").Review} [review]
 */

/**
 * @typedef {object} State
 * @property {import("./session.js").GameSession} session Stored in `sessionStorage`, and partly in the URL.
 * @property {import("./session.js").Players} players Stored in the URL.
 * @property {string} level Stored in the URL.
 * @property {boolean} showsValues Stored in `sessionStorage`.
 * @property {PositionState} positionState Not stored: it is queried from the engine again.
 */

/** @type {import("./session.js").Players[]} */
export const PLAYERS = ["x", "o", "people", "computers"];
export const LEVELS = ["perfect", "hard", "medium", "easy"];

/** @returns {PositionState} */
export const createPositionState = () => ({ requestedQueries: [], pendingQueries: [] });

/** @type {Readonly<State>} */
export const state = {
  session: createSession({ rules: { cols: 3, rows: 3, k: 3 }, start: null, first: "x" }),
  players: "x",
  level: "perfect",
  showsValues: false,
  positionState: createPositionState(),
};

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener Called after every update. */
export const subscribeToState = (listener) => listeners.push(listener);

/** @param {Partial<State>} changes */
export function updateState(changes) {
  Object.assign(state, changes);
  for (const listener of listeners) listener();
}

/** Merges `changes` into `state.positionState`, and notifies the listeners. @param {Partial<PositionState>} changes */
export function updatePositionState(changes) {
  Object.assign(state.positionState, changes);
  updateState({});
}

export const isAgainstComputer = () => state.players === "x" || state.players === "o";

/** @param {string} side */
export const isComputer = (side, players = state.players) => players !== "people" && players !== side;

/**
 * Returns the game's phase. It is `pending` until the engine reports whether the game is over.
 * @returns {"pending" | "human" | "computer" | "paused" | "over"}
 */
export function getPhase() {
  const { session, positionState } = state;
  if (!positionState.outcome) return "pending";
  if (positionState.outcome.result) return "over";
  if (!isComputer(getTurn(session))) return "human";
  return session.isPaused ? "paused" : "computer";
}

/**
 * Returns the move count after Undo (`direction` −1) or Redo (1), skipping positions where the computer is to move
 * against a human. Returns `undefined` if there is no such position.
 * @param {1 | -1} direction
 */
export function findUndoRedoTarget(direction) {
  const { session, players } = state;
  for (
    let moveCount = session.shown + direction;
    moveCount >= 0 && moveCount <= session.line.length;
    moveCount += direction
  ) {
    const isTarget =
      players === "computers" || !isComputer(getTurn(session, moveCount)) || moveCount === session.line.length;
    if (isTarget) return moveCount;
  }
  return undefined;
}

/** Returns the last move that is proved to have changed the result, or else the estimated mistake. */
export const getDecisiveMove = () =>
  state.positionState.review?.provenMistakes.at(-1) ?? state.positionState.review?.likelyMistake ?? undefined;
