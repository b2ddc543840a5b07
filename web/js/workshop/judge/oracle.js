// The expected results, for boards in the workshop's format. They are computed in the learner's worker, so that a
// check of thousands of calls needs no request to the engine.

/** @typedef {import("./types").Position} Position */

const CELLS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
export const ROWS = [0, 3, 6].map((cell) => [cell, cell + 1, cell + 2]);
export const COLUMNS = [0, 1, 2].map((cell) => [cell, cell + 3, cell + 6]);
export const DIAGONALS = [
  [0, 4, 8],
  [2, 4, 6],
];
const LINES = [...ROWS, ...COLUMNS, ...DIAGONALS];

/** @param {string} text Nine characters, each `X`, `O` or `.`. */
export const parseCells = (text) => [...text].map((mark) => (mark === "." ? "" : mark));

/** Encodes a board as a base-3 number. Returns NaN if `value` is not a board. @param {unknown} value */
export function encodeBoard(value) {
  if (!Array.isArray(value) || value.length !== 9) return Number.NaN;
  let encoding = 0;
  for (const cell of value)
    encoding = 3 * encoding + (cell === "" ? 0 : cell === "X" ? 1 : cell === "O" ? 2 : Number.NaN);
  return encoding;
}

/** @param {unknown} value @returns {value is string[]} */
export const isBoard = (value) => !Number.isNaN(encodeBoard(value));

/** @param {string} turn */
export const getOpponent = (turn) => (turn === "O" ? "X" : "O");

/** @param {string[]} cells */
export const getEmptyCells = (cells) => CELLS.filter((cell) => cells[cell] === "");

/** @param {string[]} cells */
export const getTurn = (cells) => (getEmptyCells(cells).length % 2 === 1 ? "X" : "O");

/** @param {string[]} cells */
export const findWinningLine = (cells, lines = LINES) =>
  lines.find(([a, b, c]) => cells[a] !== "" && cells[a] === cells[b] && cells[a] === cells[c]);

/** Returns 1 if O has won, -1 if X has won, 0 for a tie, and null if the game is not over. @param {string[]} cells */
export function getResult(cells) {
  const line = findWinningLine(cells);
  if (line) return cells[line[0]] === "O" ? 1 : -1;
  return cells.includes("") ? null : 0;
}

/** O maximizes and X minimizes. @param {string} turn @param {number[]} values */
export const selectBestValue = (turn, values) => (turn === "O" ? Math.max(...values) : Math.min(...values));

/** @type {Map<number, number>} */
const valueCache = new Map();

/** Returns the result under optimal play. @param {string[]} cells @param {string} turn @returns {number} */
export function getMinimaxValue(cells, turn) {
  const key = 2 * encodeBoard(cells) + Number(turn === "O");
  const getChildValues = () => getEmptyCells(cells).map((cell) => getMoveValue(cells, turn, cell));
  const value = valueCache.get(key) ?? getResult(cells) ?? selectBestValue(turn, getChildValues());
  valueCache.set(key, value);
  return value;
}

/** @param {string[]} cells @param {string} turn @param {number} cell */
export const getMoveValue = (cells, turn, cell) => getMinimaxValue(cells.with(cell, turn), getOpponent(turn));

/** @param {string[]} cells @param {string} turn */
export const getBestMoves = (cells, turn) =>
  getEmptyCells(cells).filter((cell) => getMoveValue(cells, turn, cell) === getMinimaxValue(cells, turn));

/** @param {string[]} cells @returns {Position} */
export const createPosition = (cells) => ({
  cells,
  turn: getTurn(cells),
  emptyCellCount: getEmptyCells(cells).length,
  result: getResult(cells),
});

/** @type {Position[] | undefined} */
let reachablePositions;

/** Returns the 5,478 positions that are reachable when X moves first, by increasing number of marks. */
export function getAllPositions() {
  if (reachablePositions) return reachablePositions;
  const positionsByKey = new Map([[0, createPosition(parseCells("........."))]]);
  for (const { cells, turn, result } of positionsByKey.values()) {
    if (result !== null) continue;
    for (const cell of getEmptyCells(cells)) {
      const nextCells = cells.with(cell, turn);
      if (!positionsByKey.has(encodeBoard(nextCells)))
        positionsByKey.set(encodeBoard(nextCells), createPosition(nextCells));
    }
  }
  reachablePositions = [...positionsByKey.values()];
  return reachablePositions;
}

/** Each lesson's example board, on which the call tree of passing code is recorded. */
export const LESSON_BOARDS = {
  finalScore: "XX.OOO.X.",
  score: "XXOOX...O",
  computerMove: "XX.OO.X..",
  alphaBeta: "XXOOX...O",
};

/** The call count of minimax without pruning from the empty board. */
export const MINIMAX_CALL_COUNT = 549_946;
