"""Compares the CPU time of noughts, OpenSpiel and easyAI, and checks that their values agree.

pip install numpy open_spiel easyAI
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from functools import partial

import easyAI
import numpy
import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

import noughts

Game = tuple[int, int, int]

# Short tasks are repeated for at least this long.
MIN_MEASUREMENT_SECONDS = 0.3


class EasyAiGame:
    """An m,n,k game with easyAI's interface. Only the lines through the last move are tested."""

    def __init__(self, position: noughts.Position, lines: list[list[list[int]]]) -> None:
        self.board = [cell for row in position.to_list() for cell in row]
        self.side_to_move = 1 if position.turn == "x" else -1
        self.lines = lines
        self.is_lost = False

    def possible_moves(self) -> list[int]:
        return [index for index, cell in enumerate(self.board) if cell == 0]

    def make_move(self, move: int) -> None:
        self.board[move] = self.side_to_move
        self.is_lost = any(
            all(self.board[cell] == self.side_to_move for cell in line) for line in self.lines[move]
        )

    def unmake_move(self, move: int) -> None:
        self.board[move], self.is_lost = 0, False

    def switch_player(self) -> None:
        self.side_to_move = -self.side_to_move

    def is_over(self) -> bool:
        return self.is_lost or 0 not in self.board

    def scoring(self) -> int:
        return -100 if self.is_lost else 0

    def ttentry(self) -> tuple[int, ...]:
        return tuple(self.board)


def list_lines_by_cell(game: Game) -> list[list[list[int]]]:
    cols, rows, k = game
    lines = [
        [(row + row_step * step) * cols + col + col_step * step for step in range(k)]
        for row in range(rows)
        for col in range(cols)
        for row_step, col_step in [(0, 1), (1, 0), (1, 1), (1, -1)]
        if row + row_step * (k - 1) < rows and 0 <= col + col_step * (k - 1) < cols
    ]
    return [[line for line in lines if cell in line] for cell in range(cols * rows)]


def solve_with_noughts(positions: list[noughts.Position]) -> list[int]:
    scores = {"x": 1, "draw": 0, "o": -1}
    return [scores[noughts.solve(position, threads=1).result] for position in positions]


def solve_with_openspiel(positions: list[noughts.Position]) -> list[int]:
    game = pyspiel.load_game("mnk", dict(zip("mnk", positions[0].game)))
    values = []
    for position in positions:
        state, cells = game.new_initial_state(), str(position).replace("/", "")
        pending_moves = [
            [index for index, cell in enumerate(cells) if cell == side] for side in "xo"
        ]
        while pending_moves[state.current_player()]:
            state.apply_action(pending_moves[state.current_player()].pop())
        values.append(int(alpha_beta_search(game, state, maximizing_player_id=0)[0]))
    return values


def solve_with_easyai(positions: list[noughts.Position]) -> list[int]:
    lines, values = list_lines_by_cell(positions[0].game), []
    for position in positions:
        search = easyAI.Negamax(len(lines), win_score=100, tt=easyAI.TranspositionTable())
        game = EasyAiGame(position, lines)
        search(game)
        values.append(int(numpy.sign(search.alpha)) * game.side_to_move)
    return values


def measure_cpu_time(task: Callable[[], list[int]]) -> tuple[float, list[int]]:
    start_time, run_count = time.process_time(), 0
    while True:
        values, run_count = task(), run_count + 1
        if (elapsed_seconds := time.process_time() - start_time) >= MIN_MEASUREMENT_SECONDS:
            return elapsed_seconds / run_count, values


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the slow tasks")
    tasks = {"The empty 3,3,3": [noughts.Position()]}
    if not parser.parse_args().quick:
        tasks["Each of its 4,520 positions"] = list(noughts.positions(finished=False))
        tasks["The empty 4,3,3"] = [noughts.Position(game="4,3,3")]
        tasks["The empty 4,4,3"] = [noughts.Position(game="4,4,3")]

    print("| Task | noughts, ms | OpenSpiel, ms | easyAI, ms |\n|---|--:|--:|--:|")
    for name, positions in tasks.items():
        measurements = [
            measure_cpu_time(partial(solver, positions))
            for solver in (solve_with_noughts, solve_with_openspiel, solve_with_easyai)
        ]
        if any(values != measurements[0][1] for _, values in measurements):
            raise SystemExit(f"{name}: the values differ")
        print(f"| {name} | {' | '.join(f'{1000 * seconds:,.2f}' for seconds, _ in measurements)} |")

    all_boards = numpy.array([position.to_list() for position in noughts.positions()], numpy.int8)
    boards = numpy.random.default_rng(1).choice(all_boards, 1_000_000)
    for move_values in (False, True):
        start_time = time.process_time()
        noughts.solve_many(boards, marks=(1, -1), move_values=move_values)
        print(f"\nA million 3×3 boards, {move_values=}: {time.process_time() - start_time:.2f} s")


if __name__ == "__main__":
    main()
