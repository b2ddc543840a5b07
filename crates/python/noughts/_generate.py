"""Generates positions for training and testing."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator

from . import _native
from ._arguments import read_flag
from ._errors import ImpossiblePositionError, InputError
from ._game import Game, GameLike, get_cells, read_game
from ._limits import create_rng, validate_integer
from ._position import Position, from_native

# The 5×4 board has about 700 million positions.
_MAX_CELL_COUNT = 20
# After this many consecutive duplicates, random playouts are assumed to be exhausted.
_MAX_CONSECUTIVE_DUPLICATES = 20_000


def positions(game: GameLike = "tictactoe", *, finished: bool = True) -> Iterator[Position]:
    """Yields each reachable position once, in increasing order of mark count. X moves first.

    >>> sum(1 for _ in positions()), sum(1 for _ in positions(finished=False))
    (5478, 4520)

    Args:
        game: A game of at most 20 cells.
        finished: Whether to include the positions in which the game is over.

    Raises:
        InputError: `game` is invalid, or has more than 20 cells.
    """
    rules, finished = read_game(game), read_flag("finished", finished)
    if rules.cols * rules.rows > _MAX_CELL_COUNT:
        raise InputError(
            f"game {rules} has too many positions to list, as has any game of over "
            f"{_MAX_CELL_COUNT} cells: use sample instead"
        )
    return (position for position in _enumerate_positions(rules) if finished or not position.over)


def sample(game: GameLike, count: int, *, seed: int | None = None) -> Iterator[Position]:
    """Yields distinct unfinished positions, each from a random ply of a random playout.

    X moves first. The distribution is not uniform over all positions.

    >>> len(set(sample("gomoku", 5, seed=1)))
    5

    Args:
        game: As for `Position`.
        count: The number of positions.
        seed: The random seed. Equal seeds give equal positions.

    Raises:
        InputError: An argument is invalid, or the playouts find fewer than `count` positions, as
            on a small board.
    """
    return _sample_positions(read_game(game), validate_integer("count", count, 0), create_rng(seed))


def _enumerate_positions(game: Game) -> Iterator[Position]:
    """Tests each arrangement of marks, which needs no visited set, unlike a tree traversal."""
    cell_count = game.cols * game.rows
    for mark_count in range(cell_count + 1):
        for occupied_cells in itertools.combinations(range(cell_count), mark_count):
            all_x_cells = bytes(index in occupied_cells for index in range(cell_count))
            for o_cells in itertools.combinations(occupied_cells, mark_count // 2):
                cells = bytearray(all_x_cells)
                for index in o_cells:
                    cells[index] = 2
                try:
                    native_position = _native.Position(game, bytes(cells), False)
                except ImpossiblePositionError:
                    continue
                # With equal counts, a completed line of X implies that O moved first.
                if native_position.turn == "xo"[mark_count % 2]:
                    yield from_native(native_position)


def _sample_positions(game: Game, count: int, rng: random.Random) -> Iterator[Position]:
    empty_position = Position(game=game)._native_position
    cell_names = [move.cell for move in get_cells(game)]
    seen: set[_native.Position] = set()
    duplicate_count = 0
    while len(seen) < count:
        rng.shuffle(cell_names)
        playout = [empty_position]
        for cell_name in cell_names:
            child = playout[-1].play_move(cell_name)
            if child.outcome:
                break
            playout.append(child)
        sampled = rng.choice(playout)
        if sampled not in seen:
            seen.add(sampled)
            duplicate_count = 0
            yield from_native(sampled)
        elif (duplicate_count := duplicate_count + 1) == _MAX_CONSECUTIVE_DUPLICATES:
            raise InputError(
                f"random play finds only {len(seen):,} unfinished positions of {game}, "
                f"not {count:,}: list them all with positions"
            )
