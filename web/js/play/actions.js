// The game screen's actions. Each takes effect synchronously, even while the engine is unreachable, unless it needs
// the engine to parse a game first.

import { callEngine, createSignalFactory } from "../engine/index.js";
import { loadItem, saveItem } from "../storage.js";
import {
  GAME_FIELDS,
  getEnumField,
  getGameFields,
  parseGameRequest,
  updateHistory,
  validateFields,
} from "../url-fragment.js";
import { addToScore, loadScore } from "./score.js";
import {
  appendMove,
  createRequest,
  createSession,
  formatRules,
  getMoves,
  importGame,
  restoreSession,
  saveSession,
  seekToMove,
} from "./session.js";
import {
  createPositionState,
  findUndoRedoTarget,
  getDecisiveMove,
  getPhase,
  isAgainstComputer,
  isComputer,
  LEVELS,
  PLAYERS,
  state,
  updatePositionState,
  updateState,
} from "./state.js";

/** @typedef {import("./session.js").GameSession} GameSession */
/** @typedef {import("./session.js").Players} Players */
/** @typedef {Partial<import("./state.js").State>} Changes */

let screenSignal = new AbortController().signal;
/** Aborts the pending `game` request, so that its late response cannot overwrite a newer user action. */
const renewParseSignal = createSignalFactory();

function getUrlFields() {
  const { session, players, level } = state;
  const fields = getGameFields(createRequest(session));
  return {
    ...fields,
    game: fields.game !== "3,3,3" && fields.game,
    first: fields.first !== "x" && fields.first,
    players: players !== "x" && players,
    level: level !== "perfect" && level,
  };
}

/** Returns the value of the stored item `play`. */
const getScreenSnapshot = () => ({ seed: state.session.seed, showsValues: state.showsValues });

/** Applies and saves `changes`, without updating the URL. @param {Changes} changes */
function applyChanges(changes) {
  updateState(changes);
  saveSession(state.session);
  saveItem("sessionStorage", "play", getScreenSnapshot());
}

/** Applies a user's `changes`, and pushes a history entry for Back and Forward. @param {Changes} changes */
function commitChanges(changes) {
  renewParseSignal(screenSignal);
  applyChanges(changes);
  updateHistory(getUrlFields(), "push", state.session.seed);
}

/** @param {GameSession} session */
const createSessionChanges = (session) => ({ session, positionState: createPositionState() });

/** @param {URLSearchParams} params @param {AbortSignal} signal */
export async function loadFromUrl(params, signal) {
  screenSignal = signal;
  validateFields(params, [...GAME_FIELDS, "players", "level"]);
  const players = /** @type {Players} */ (getEnumField(params, "players", PLAYERS));
  const level = getEnumField(params, "level", LEVELS);
  const { href } = location;
  const game = await callEngine("game", { game: parseGameRequest(params) }, renewParseSignal(screenSignal));
  const { seed, showsValues } = loadItem("sessionStorage", "play", getScreenSnapshot());
  const session = restoreSession(game, players, history.state, seed);
  loadScore(players);
  // While the request was pending, a late computer move in the previous game may have changed the URL.
  history.replaceState(session.seed, "", href);
  applyChanges({ ...createSessionChanges(session), players, level, showsValues });
  applyOutcome(game);
}

/**
 * Stores the engine's `result` and winning `lines`, and scores each final move sequence of a session once.
 * @param {import("../types").GameState} game
 */
export function applyOutcome({ result, lines }) {
  const { session } = state;
  const finalMoves = getMoves(session).join();
  if (result && !session.endings.includes(finalMoves)) {
    addToScore(session, result);
    applyChanges({ session: { ...session, endings: [...session.endings, finalMoves] } });
  }
  updatePositionState({ outcome: { result, lines } });
}

/** @param {string} cell */
export function playCell(cell) {
  if (getPhase() === "human")
    commitChanges(createSessionChanges(appendMove(state.session, { cell, players: state.players })));
}

/** The first tap selects `cell`, and the second plays it. @param {string} cell */
export const selectCell = (cell) =>
  state.positionState.selectedCell === cell ? playCell(cell) : updatePositionState({ selectedCell: cell });

/**
 * Replaces the history entry, so that Back undoes the computer's move together with the preceding one.
 * @param {string} cell
 */
export function playComputerMove(cell) {
  applyChanges(createSessionChanges(appendMove(state.session, { cell, players: state.players })));
  updateHistory(getUrlFields(), "replace", state.session.seed);
}

/** @param {number | undefined} moveCount */
export function goToMove(moveCount) {
  if (moveCount !== undefined && moveCount !== state.session.shown)
    commitChanges(createSessionChanges(seekToMove(state.session, moveCount)));
}

export const undoMove = () => goToMove(findUndoRedoTarget(-1));
export const redoMove = () => goToMove(findUndoRedoTarget(1));

/** Goes back to just before the human's mistake, or just after the computer's. The players keep their sides. */
export function retryFromMistake() {
  const move = getDecisiveMove();
  if (move) goToMove(isAgainstComputer() && isComputer(move.side) ? move.moveIndex + 1 : move.moveIndex);
}

/** @param {Partial<import("./session.js").GameSetup>} changes */
export const startNewGame = (changes = {}) =>
  commitChanges(createSessionChanges(createSession({ ...state.session.opening, start: null, ...changes })));

/**
 * Starts a session from `game`. Against the computer, the human takes the side to move.
 * @param {import("../types").GameState} game
 */
export function startFromGame(game) {
  const players = isAgainstComputer() && !game.result ? game.turn : state.players;
  commitChanges({ ...createSessionChanges(importGame(game, players)), players });
}

/**
 * Changes `k` and keeps the marks. Throws `InputError` if the position is unreachable under the new rules.
 * @param {number} k
 */
export async function setLineLength(k) {
  const { session } = state;
  if (!session.opening.start && session.shown === 0) return startNewGame({ rules: { ...session.opening.rules, k } });
  const request = { ...createRequest(session), rules: formatRules({ ...session.opening.rules, k }) };
  const game = await callEngine("game", { game: request }, renewParseSignal(screenSignal));
  commitChanges(
    createSessionChanges({ ...importGame(game, state.players), line: session.line.slice(0, session.shown) }),
  );
}

/** @param {Players} players @param {boolean} isPaused */
export const setPlayers = (players, isPaused) => commitChanges({ players, session: { ...state.session, isPaused } });

/** @param {string} level */
export const setLevel = (level) => commitChanges({ level });

/** @param {boolean} isPaused */
export const setPaused = (isPaused) => applyChanges({ session: { ...state.session, isPaused } });

export function toggleValues() {
  applyChanges({ showsValues: !state.showsValues });
  updatePositionState({ values: undefined, previewLine: undefined });
}

/** @param {"hint" | "explanation"} queryType */
export const requestQuery = (queryType) =>
  updatePositionState({ requestedQueries: [...state.positionState.requestedQueries, queryType] });

/** @param {string} line */
export const togglePreview = (line) =>
  updatePositionState({ previewLine: state.positionState.previewLine === line ? undefined : line });
