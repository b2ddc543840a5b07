"""Plays two Gomocup engines against each other, and prints the first one's score.

Each opening is played twice, with the colours swapped. An engine that plays an illegal move or
exits forfeits the game. So does the first if it overruns its time, and the second if it takes ten
times as long.
"""

from __future__ import annotations

import argparse
import math
import os
import random
import re
import shlex
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

BOARD_SIZE = 15
# Some engines ignore a command that arrives just after their move, while their search is ending.
COMMAND_DELAY_SECONDS = 0.03
CELL_PATTERN = re.compile(r"([a-o])(1[0-5]|[1-9])")
Cell = tuple[int, int]


@dataclass
class TimeUsage:
    """The time that one engine used in one game."""

    move_milliseconds: list[float] = field(default_factory=list)
    cpu_milliseconds: float = 0


class Engine:
    """One engine process, for one game."""

    def __init__(self, command: str, move_timeout_ms: int) -> None:
        self.process = subprocess.Popen(
            shlex.split(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.send_request(f"START {BOARD_SIZE}")
        self.send_command(f"INFO timeout_turn {move_timeout_ms}\nINFO timeout_match 0\nINFO rule 0")
        self.has_board = False
        self.ready_time = 0.0
        self.usage = TimeUsage()

    def send_command(self, text: str) -> None:
        print(text, file=self.process.stdin, flush=True)

    def send_request(self, text: str) -> str:
        self.send_command(text)
        replies = (line.strip() for line in self.process.stdout or [])
        return next((line for line in replies if not line.startswith(("MESSAGE", "DEBUG"))), "")

    def request_move(self, moves: list[Cell]) -> Cell | None:
        time.sleep(max(0, self.ready_time - time.monotonic()))
        start_time = time.monotonic()
        if self.has_board:
            reply = self.send_request(f"TURN {moves[-1][0]},{moves[-1][1]}")
        else:
            stones = [f"{x},{y},{1 + (len(moves) - n) % 2}" for n, (x, y) in enumerate(moves)]
            reply = self.send_request("\n".join(["BOARD", *stones, "DONE"]))
        self.usage.move_milliseconds.append((time.monotonic() - start_time) * 1000)
        self.has_board = True
        self.ready_time = time.monotonic() + COMMAND_DELAY_SECONDS
        x, _, y = reply.partition(",")
        return (int(x), int(y)) if x.isdigit() and y.isdigit() else None

    def close(self) -> None:
        """Kills the process, and records its total CPU time where the OS reports it."""
        self.process.kill()
        if sys.platform != "win32" and self.process.returncode is None:
            resource_usage = os.wait4(self.process.pid, 0)[2]
            self.usage.cpu_milliseconds = (resource_usage.ru_utime + resource_usage.ru_stime) * 1000
        self.process.wait()


@dataclass
class GameResult:
    """The result of one game, from the first engine's perspective."""

    points: float
    end_reason: str
    moves: list[Cell]
    usages: list[TimeUsage]


def has_five(moves: list[Cell]) -> bool:
    own_stones, (x, y) = set(moves[-1::-2]), moves[-1]
    return any(
        all((x + dx * step, y + dy * step) in own_stones for step in range(start, start + 5))
        for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]
        for start in range(-4, 1)
    )


def generate_opening(seed: int) -> list[Cell]:
    """Generates three to five stones in a 5x5 square, anywhere on the board."""
    rng = random.Random(seed)
    left, top = rng.randrange(11), rng.randrange(11)
    square = [(left + x, top + y) for x in range(5) for y in range(5)]
    return rng.sample(square, rng.randint(3, 5))


def read_openings(path: str) -> list[list[Cell]]:
    """Reads one opening per line of `path`, as a move list: h8i9j7, or h8 i9 j7."""
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").lower().splitlines()
    except (OSError, UnicodeError) as error:
        raise argparse.ArgumentTypeError(f"cannot read {path}: {error}") from error
    openings = []
    for line_number, line in enumerate(lines, 1):
        cells = [(ord(x) - ord("a"), BOARD_SIZE - int(y)) for x, y in CELL_PATTERN.findall(line)]
        if CELL_PATTERN.sub("", line).strip() or len(set(cells)) < len(cells):
            raise argparse.ArgumentTypeError(
                f"line {line_number} must list distinct cells from a1 to o15"
            )
        if cells:
            openings.append(cells)
    if not openings:
        raise argparse.ArgumentTypeError(f"{path} contains no opening")
    return openings


def play_game(options: argparse.Namespace, game_index: int) -> GameResult:
    if options.openings:
        moves = list(options.openings[(options.seed + game_index // 2) % len(options.openings)])
    else:
        moves = generate_opening(options.seed + game_index // 2)
    engines = [Engine(command, options.ms) for command in (options.first, options.second)]
    usages = [engine.usage for engine in engines]
    try:
        while len(moves) < BOARD_SIZE * BOARD_SIZE:
            engine_index = (len(moves) + game_index) % 2
            cell = engines[engine_index].request_move(moves)
            # The second engine gets ten times the limit, so its timeouts rarely affect the score.
            if usages[engine_index].move_milliseconds[-1] > options.ms * (
                1 if engine_index == 0 else 10
            ):
                return GameResult(engine_index, "time", moves, usages)
            if cell is None or cell in moves or max(cell) >= BOARD_SIZE:
                return GameResult(engine_index, "fault", moves, usages)
            moves.append(cell)
            if has_five(moves):
                return GameResult(1 - engine_index, "five", moves, usages)
        return GameResult(0.5, "full board", moves, usages)
    finally:
        for engine in engines:
            engine.close()


def print_report(results: list[GameResult]) -> None:
    points = [result.points for result in results]
    mean = statistics.fmean(points)
    # An opening's two games are not independent, so together they are one sample.
    pair_scores = [
        statistics.fmean(points[start : start + 2]) for start in range(0, len(points), 2)
    ]
    margin = (
        1.96 * statistics.stdev(pair_scores) / math.sqrt(len(pair_scores))
        if len(pair_scores) > 1
        else 1
    )
    forfeits = [result.points for result in results if result.end_reason in ("time", "fault")]
    print(
        f"{mean:.1%} ± {margin:.1%} (95%): {points.count(1)} wins, {points.count(0.5)} draws, "
        f"{points.count(0)} losses; {forfeits.count(0)} lost and {forfeits.count(1)} won by forfeit"
    )
    print(f"{sum(points[::2]):g} points as X, and {sum(points[1::2]):g} as O")
    for index, name in enumerate(["first", "second"]):
        times_ms = [
            duration_ms
            for result in results
            for duration_ms in result.usages[index].move_milliseconds
        ]
        cpu_ms = sum(result.usages[index].cpu_milliseconds for result in results)
        if times_ms:
            print(
                f"{name} engine: {len(times_ms)} moves, of {statistics.fmean(times_ms):.0f} ms each and "
                f"{max(times_ms):.0f} ms at most; {cpu_ms / len(times_ms):.0f} ms of CPU a move"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", help="the command of the engine to score")
    parser.add_argument("second", help="the command of its opponent")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--ms", type=int, default=300, help="time limit per move, in ms")
    parser.add_argument("--openings", type=read_openings, help="a file of openings, e.g. h8i9j7")
    parser.add_argument("--seed", type=int, default=0, help="the index of the first opening")
    parser.add_argument("--jobs", type=int, default=1, help="the number of concurrent games")
    options = parser.parse_args()
    if min(options.games, options.jobs) < 1:
        parser.error("--games and --jobs must be at least 1")
    results: list[GameResult] = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for result in pool.map(
            lambda game_index: play_game(options, game_index), range(options.games)
        ):
            results.append(result)
            total_points = sum(result.points for result in results)
            moves = "".join(f"{chr(ord('a') + x)}{BOARD_SIZE - y}" for x, y in result.moves)
            running_score = f"{total_points:g}/{len(results)}"
            print(f"{running_score}: {result.points:g} by {result.end_reason}: {moves}")
            sys.stdout.flush()
    print_report(results)


if __name__ == "__main__":
    main()
