// The Python course for tests, and correct implementations of its steps in other styles than its solutions.

import { COURSE } from "../../../web/js/workshop/python/course.js";
import { createCourseHelpers } from "./course.js";

export const { SOLUTIONS, buildProgram, collectStepCodes, editSolution, findMismatches, formatFailure, injectBug } =
  createCourseHelpers("python", COURSE);

export const HELPER_FINAL_SCORE = `def has_won(cells, side):
    for i in range(3):
        if cells[3 * i] == cells[3 * i + 1] == cells[3 * i + 2] == side:
            return True
        if cells[i] == cells[i + 3] == cells[i + 6] == side:
            return True
    if cells[0] == cells[4] == cells[8] == side:
        return True
    return cells[2] == cells[4] == cells[6] == side

def final_score(cells):
    if has_won(cells, "O"):
        return 1
    if has_won(cells, "X"):
        return -1
    return None if "" in cells else 0
`;

export const GRID_FINAL_SCORE = `def final_score(cells):
    grid = [[""] * 3 for _ in range(3)]
    for i, mark in enumerate(cells):
        grid[i // 3][i % 3] = mark
    diagonals = [[grid[i][i] for i in range(3)], [grid[i][2 - i] for i in range(3)]]
    for line in [*grid, *zip(*grid), *diagonals]:
        match list(line):
            case ["O", "O", "O"]: return 1
            case ["X", "X", "X"]: return -1
    if all(cells):
        return 0
`;

export const COPYING_SCORE = `def score(cells: list[str], turn: str) -> int:
    """Minimax on copies."""
    if (result := final_score(cells)) is not None:
        return result
    values = []
    for i, mark in enumerate(cells):
        if not mark:
            board = cells.copy()
            board[i] = turn
            values.append(score(board, turn="X" if turn == "O" else "O"))
    return max(values) if turn == "O" else min(values)
`;

const DEPTH_SCORE = `def score(cells, turn, depth):
\tresult = final_score(cells)
\tif result != None: return result * (10 - depth)
\tchoose, other = (max, "X") if turn == "O" else (min, "O")
\treturn choose(score(cells[:i] + [turn] + cells[i + 1:], other, depth + 1) for i in range(9) if cells[i] == "")
`;

/** Each variant lists the steps that differ from the solutions. The last of them is judged. */
export const CORRECT_VARIANTS = {
  "a helper": { finalScore: HELPER_FINAL_SCORE },
  "a grid, match, and an implicit None": { finalScore: GRID_FINAL_SCORE },
  "copies, annotations and a keyword argument": { score: COPYING_SCORE },
  "tabs, a generator and a depth": { score: DEPTH_SCORE },
  "a global counter, printing and top-level calls": {
    score: `calls = 0\n${editSolution("score", "    result =", "    global calls\n    calls += 1\n    print(cells)\n    result =")}
print(score([""] * 9, "X"))
if __name__ == "__main__":
    input()`,
  },
  "a cached helper on tuples, and a lambda": {
    score: `from functools import cache

@cache
def search(board, turn):
    result = final_score(list(board))
    if result is None:
        values = {search((*board[:i], turn, *board[i + 1:]), "XO"[turn == "X"]) for i in range(9) if not board[i]}
        result = (max if turn == "O" else min)(values)
    return result

score = lambda cells, turn: search(tuple(cells), turn)`,
  },
  "a nested helper with a while loop": {
    score: `def score(cells, turn):
    def minimax(is_max):
        result = final_score(cells)
        if result is not None:
            return result
        values, i = [], 0
        while i < 9:
            if cells[i] == "":
                cells[i] = "O" if is_max else "X"
                try:
                    values.append(minimax(not is_max))
                finally:
                    cells[i] = ""
            i += 1
        else:
            return max(values) if is_max else min(values)
    return minimax(turn == "O")`,
  },
  "max with a key, and a random tie-break": {
    computerMove: `import random

def computer_move(cells):
    moves = [i for i, mark in enumerate(cells) if mark == ""]
    random.shuffle(moves)
    return max(moves, key=lambda i: score(cells[:i] + ["O"] + cells[i + 1:], "X"))`,
  },
  "negamax in a class, the centre first": {
    alphaBeta: `class Search:
    def negamax(self, cells, sign, low, high):
        result = final_score(cells)
        if result is not None:
            return sign * result
        for i in (4, 0, 2, 6, 8, 1, 3, 5, 7):
            if cells[i]:
                continue
            cells[i] = "O" if sign > 0 else "X"
            low = max(low, -self.negamax(cells, -sign, -high, -low))
            cells[i] = ""
            if low >= high:
                break
        return low

def alpha_beta(cells, turn, alpha=-float("inf"), beta=float("inf")):
    return Search().negamax(cells, 1, alpha, beta) if turn == "O" else -Search().negamax(cells, -1, -beta, -alpha)`,
  },
};
