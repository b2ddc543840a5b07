// A game session: one game on this screen, including the state that its URL omits. Sessions are immutable.

import { generateSeed } from "../dom.js";
import { createSessionMap } from "../storage.js";

/** @typedef {import("../types").Side} Side */
/** @typedef {Pick<import("../types").GameState, "rules" | "start" | "first">} GameSetup */
/**
 * The human's side against the computer, or who plays both sides.
 * @typedef {"x" | "o" | "people" | "computers"} Players
 */
/** A move, and the player setting when it was played. @typedef {{cell: string, players: Players}} Move */

/**
 * @typedef {object} GameSession The stored format.
 * @property {string} seed Identifies the session, and seeds the computer's choice between equal moves.
 * @property {GameSetup} opening
 * @property {Move[]} line All moves, including undone moves that Redo can restore.
 * @property {number} shown The number of moves of `line` that are on the board.
 * @property {boolean} isPaused Whether the computer waits for the user to resume.
 * @property {string[]} endings Final move sequences that are already scored, or must not be scored.
 */

/** Sessions by seed. @type {ReturnType<typeof createSessionMap<GameSession>>} */
const savedSessions = createSessionMap("sittings");

export const saveSession = (/** @type {GameSession} */ session) => savedSessions.set(session.seed, session);

/** @param {GameSession} session */
export const getMoves = ({ line, shown: moveCount }) => line.slice(0, moveCount).map(({ cell }) => cell);

/** Returns the side to move after `moveCount` moves. @param {GameSession} session @returns {Side} */
export const getTurn = (session, moveCount = session.shown) =>
  (moveCount % 2 === 0) === (session.opening.first === "x") ? "x" : "o";

/** @param {import("../types").Rules} rules */
export const formatRules = ({ cols, rows, k }) => `${cols},${rows},${k}`;

/** @param {GameSetup} opening */
const createSetupRequest = ({ rules, start, first }) => ({
  rules: formatRules(rules),
  start: start ?? undefined,
  first,
});

/** Returns the engine request for the game after `moveCount` moves. @param {GameSession} session */
export const createRequest = (session, moveCount = session.shown) => ({
  ...createSetupRequest(session.opening),
  moves: getMoves({ ...session, shown: moveCount }).join(),
});

/** @param {{cols: number, rows: number}} size */
export const createEmptyBoard = ({ cols, rows }) => Array(rows).fill(".".repeat(cols)).join("/");

/**
 * Returns the current position. It is computed without the engine, so that a move appears immediately.
 * @param {GameSession} session
 */
export function getPosition(session) {
  const { start, rules } = session.opening;
  const grid = (start ?? createEmptyBoard(rules)).split("/").map((rowCells) => [...rowCells]);
  for (const [index, cell] of getMoves(session).entries()) {
    const [row, col] = [rules.rows - Number(cell.slice(1)), cell.charCodeAt(0) - "a".charCodeAt(0)];
    grid[row][col] = getTurn(session, index);
  }
  return grid.map((rowCells) => rowCells.join("")).join("/");
}

/** @param {GameSetup} opening @returns {GameSession} */
export function createSession({ rules, start, first }) {
  return { seed: generateSeed(), opening: { rules, start, first }, line: [], shown: 0, isPaused: false, endings: [] };
}

/**
 * Creates a session from an existing `game`. A game that is already over is not scored.
 * @param {import("../types").GameState} game
 * @param {Players} players
 * @returns {GameSession}
 */
export function importGame(game, players) {
  const line = game.moves.map((cell) => ({ cell, players }));
  return { ...createSession(game), line, shown: line.length, endings: game.result ? [game.moves.join()] : [] };
}

/** @param {GameSession} session @param {Move} move @returns {GameSession} */
export function appendMove(session, move) {
  const line = [...session.line.slice(0, session.shown), move];
  return { ...session, line, shown: line.length, isPaused: false };
}

/**
 * Returns `session` with `moveCount` moves on the board. If later moves exist, the computer is paused, because its
 * move would discard them.
 * @param {GameSession} session
 * @param {number} moveCount
 * @returns {GameSession}
 */
export const seekToMove = (session, moveCount) => ({
  ...session,
  shown: moveCount,
  isPaused: moveCount < session.line.length,
});

/**
 * Returns the stored session that matches a URL, or else a new session.
 * @param {import("../types").GameState} game The game in the URL.
 * @param {Players} players
 * @param {unknown} historyState The seed of the session that created this history entry, if any.
 * @param {string} latestSeed The seed of the most recent session, to which the navigation link leads.
 * @returns {GameSession}
 */
export function restoreSession(game, players, historyState, latestSeed) {
  const savedSession = savedSessions.get(typeof historyState === "string" ? historyState : latestSeed);
  const isSameSetup =
    savedSession &&
    JSON.stringify(createSetupRequest(savedSession.opening)) === JSON.stringify(createSetupRequest(game));
  if (!isSameSetup) return importGame(game, players);
  if (getMoves(savedSession).join() === game.moves.join()) return savedSession;
  if (savedSession.seed !== historyState) return importGame(game, players);

  const divergenceIndex = game.moves.findIndex((cell, index) => savedSession.line[index]?.cell !== cell);
  if (divergenceIndex < 0) return seekToMove(savedSession, game.moves.length);
  const line = game.moves.map((cell, index) =>
    index < divergenceIndex ? savedSession.line[index] : { cell, players },
  );
  return seekToMove({ ...savedSession, line }, line.length);
}
