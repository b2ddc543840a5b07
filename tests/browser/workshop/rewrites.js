// Correct implementations of the workshop's steps, in other styles than its solutions.

import { editSolution } from "./course.js";

const DEPTH_SCORE = `function score(cells, turn, depth) {
  const result = finalScore(cells);
  if (result !== null) return result * (10 - depth);
  const scores = [];
  for (let i = 0; i < 9; i++) {
    if (cells[i] === "") scores.push(score(cells.with(i, turn), turn === "O" ? "X" : "O", depth + 1));
  }
  return turn === "O" ? Math.max(...scores) : Math.min(...scores);
}`;

export const HELPER_FINAL_SCORE = `function isLine(cells, side, a, b, c) {
  return cells[a] === side && cells[a] === cells[b] && cells[a] === cells[c];
}
function hasWon(cells, side) {
  for (let i = 0; i < 3; i++) {
    if (isLine(cells, side, 3 * i, 3 * i + 1, 3 * i + 2)) return true;
    if (isLine(cells, side, i, i + 3, i + 6)) return true;
  }
  return isLine(cells, side, 0, 4, 8) || isLine(cells, side, 2, 4, 6);
}
function isFull(cells) {
  return cells.every((mark) => mark !== "");
}
function finalScore(cells) {
  if (hasWon(cells, "O")) return 1;
  if (hasWon(cells, "X")) return -1;
  return isFull(cells) ? 0 : null;
}`;

/** Each variant lists the steps that differ from the solutions. The last of them is judged. */
export const CORRECT_VARIANTS = {
  "nested helpers": { finalScore: HELPER_FINAL_SCORE },
  "arrows, a helper and no semicolons": {
    finalScore: `"use strict"
const LINES = "012 345 678 036 147 258 048 246".split(" ")
const won = (board, side) => LINES.some(line => [...line].every(i => board[i] === side))
const finalScore = board => (won(board, "O") ? 1 : won(board, "X") ? -1 : board.every(Boolean) ? 0 : null)`,
  },
  "labels, a switch, do-while and a destructured board": {
    finalScore: `var finalScore = function ([...c]) {
  var i = 0, winner = "";
  search: do {
    for (var [start, step] of [[3 * i, 1], [i, 3], [0, 4], [2, 2]]) {
      if (!c[start]) continue
      if (c[start] == c[start + step] && c[start] == c[start + 2 * step]) { winner = c[start]; break search }
    }
  } while (++i < 3)
  switch (winner) { case "O": return +1; case "X": return(-1); default: if (c.indexOf("") < 0) return -0; else return null }
}`,
  },
  "copies for undo, and array methods": {
    score: `const other = (side) => (side === "X" ? "O" : "X");
const score = (board, side) =>
  finalScore(board) ??
  Math[side === "O" ? "max" : "min"](...board.flatMap((mark, i) => (mark ? [] : score(board.with(i, side), other(side)))));`,
  },
  "a depth with no default": { score: DEPTH_SCORE, computerMove: editSolution("computerMove", '"X")', '"X", 0)') },
  "a depth that is judged by itself": { score: DEPTH_SCORE },
  "a depth with a default": { score: DEPTH_SCORE.replace("depth)", "depth = 0)") },
  "a transposition table": {
    score: `const known = {};\n${editSolution("score", "  const next", "  if (cells in known) return known[cells];\n  const next", "return best", "return (known[cells] = best)")}`,
  },
  "a move by for…in with a random tie-break": {
    computerMove: `function computerMove(cells) {
  const scored = [];
  for (const i in cells) if (!cells[i]) scored.push({ i, value: score(cells.with(i, "O"), "X") + Math.random() / 2 });
  return scored.sort((a, b) => b.value - a.value)[0].i;
}`,
  },
  "a and b, a closed window as the answer, and a name used again": {
    score: `const other = 1;\n${editSolution("score")}`,
    alphaBeta: `const other = { X: "O", O: "X" };
function alphaBeta(cells, turn, a, b) {
  if (finalScore(cells) !== null) return finalScore(cells);
  let i = 9;
  while (i-- && a < b) {
    if (cells[i]) continue;
    const value = alphaBeta(cells.with(i, turn), other[turn], a, b);
    if (turn === "O") a = Math.max(a, value);
    else b = Math.min(b, value);
  }
  return turn === "O" ? a : b;
}`,
  },
  "negamax in a helper, the centre first": {
    alphaBeta: `function negamax(cells, sign, low, high) {
  const result = finalScore(cells);
  if (result !== null) return sign * result;
  for (const i of [4, 0, 2, 6, 8, 1, 3, 5, 7].filter((i) => !cells[i])) {
    low = Math.max(low, -negamax(cells.with(i, sign > 0 ? "O" : "X"), -sign, -high, -low));
    if (low >= high) break;
  }
  return low;
}
const alphaBeta = (cells, turn, alpha, beta) =>
  turn === "O" ? negamax(cells, 1, alpha, beta) : -negamax(cells, -1, -beta, -alpha);`,
  },
};
