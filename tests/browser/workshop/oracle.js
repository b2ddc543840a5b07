// Compares the judge's reports with a learner's uninstrumented code and an independent minimax. It shares no code with
// the judge.
//
// A runner executes one language, and formats values in its syntax:
// - `none` is the text of the result for an unfinished game.
// - `loadProgram(stepCodes)` returns a function from a board and a side to `{value, cells, nodeCount}`.
// - `assertTermination(stepCodes, fact, board, turn)` confirms a syntax error, an exception or an exceeded limit.

import assert from "node:assert/strict";

const LINES = "012 345 678 036 147 258 048 246".split(" ");
const getOpponent = (turn) => (turn === "X" ? "O" : "X");
const getEmptyCells = (board) => [...board].flatMap((mark, cell) => (mark === "." ? [cell] : []));
const playMove = (board, cell, turn) => board.slice(0, cell) + turn + board.slice(cell + 1);

/** Every position as `{turn, result, value}`, keyed by its text. */
const POSITIONS = new Map();
(function solvePosition(board, turn) {
  if (POSITIONS.has(board)) return POSITIONS.get(board).value;
  const hasLine = (side) => LINES.some((line) => [...line].every((cell) => board[cell] === side));
  const result = hasLine("O") ? 1 : hasLine("X") ? -1 : board.includes(".") ? null : 0;
  const getChildValues = () =>
    getEmptyCells(board).map((cell) => solvePosition(playMove(board, cell, turn), getOpponent(turn)));
  const value = result ?? (turn === "O" ? Math.max : Math.min)(...getChildValues());
  POSITIONS.set(board, { turn, result, value });
  return value;
})(".........", "X");

const formatBoard = (cells) => cells.map((mark) => mark || ".").join("");

function getExpectedResults(step, board) {
  const { result, value } = POSITIONS.get(board);
  if (step !== "computerMove") return [step === "finalScore" ? result : value];
  return getEmptyCells(board).filter((cell) => POSITIONS.get(playMove(board, cell, "O")).value === value);
}

/** Returns the texts of the correct results. */
const formatExpectedResults = ({ none }, step, board) =>
  getExpectedResults(step, board).map((value) => String(value ?? none));

function loadProgram(runner, stepCodes) {
  const runOnBoard = runner.loadProgram(stepCodes);
  return (board) => runOnBoard(board, POSITIONS.get(board).turn);
}

/** The solution's node count, which is the minimum for alpha-beta with moves in row-major order. */
const ALPHA_BETA_NODE_COUNT = 18_297;

/** Tests every board for `finalScore`. For a search, tests every endgame and the first position of each larger size. */
export function assertCorrect(runner, stepCodes) {
  const [{ step }, runOnBoard, testedSizes] = [stepCodes.at(-1), loadProgram(runner, stepCodes), new Set([9])];
  for (const [board, { turn, result }] of POSITIONS) {
    if (step === "computerMove" && (turn !== "O" || result !== null)) continue;
    const emptyCellCount = getEmptyCells(board).length;
    if (step !== "finalScore" && emptyCellCount > 3 && testedSizes.has(emptyCellCount)) continue;
    testedSizes.add(emptyCellCount);
    const { value, cells } = runOnBoard(board);
    assert.ok(
      formatExpectedResults(runner, step, board).includes(value) && formatBoard(cells.map(JSON.parse)) === board,
      `wrong result or modified board for ${board}`,
    );
  }
  if (step === "alphaBeta")
    assert.ok(runOnBoard(".........").nodeCount <= ALPHA_BETA_NODE_COUNT, "the node count exceeds that of alpha-beta");
}

/** Asserts that the first message of a failure matches the code's actual behaviour. */
export function assertAccurateFailure(runner, stepCodes, { call, fact, slip: knownBug }) {
  const [{ step }, { key, args }] = [stepCodes.at(-1), fact.text[0]];
  const board = call && formatBoard(call.cells);
  const runOnBoard = (otherBoard = board) => loadProgram(runner, stepCodes)(otherBoard);
  const expectedResults = call && formatExpectedResults(runner, step, board);
  // The result then depends on earlier calls, so a fresh program must be correct.
  if (knownBug?.text[0].key === "slip.memory") return assert.ok(expectedResults.includes(runOnBoard().value));
  if (!key.startsWith("fact.")) return runner.assertTermination(stepCodes, fact, board, POSITIONS.get(board)?.turn);
  if (key === "fact.waste") return assert.ok(runOnBoard(".........").nodeCount > ALPHA_BETA_NODE_COUNT);
  const { value, cells } = runOnBoard();
  if (key === "fact.board") return assert.ok(cells[args.cell] === args.holds && args.holds !== args.was);
  assert.deepEqual([args.gave, args.should], [value, expectedResults.join(", ")]);
  return assert.ok(!expectedResults.includes(value));
}
