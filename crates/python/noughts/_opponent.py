"""The computer player."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable

from . import _native
from ._arguments import replace_surrogates
from ._game import GameLike, Move, get_cells
from ._limits import Time, create_rng, to_seconds, validate_node_limit
from ._parser import Marks
from ._position import Board, Position

_DEFAULT_TIMEOUT_SECONDS = 1.0


class Opponent:
    """A computer player for any m,n,k game.

    >>> Opponent("perfect", seed=1).choose("x../.../...").cell
    'b2'

    Args:
        level: "easy", "medium", "hard" or "perfect". The last plays optimally if it solves the
            position within the limit, as it always does on 3×3, and otherwise plays its best
            estimate.
        seed: The seed for choosing among equal moves. Equal seeds play the same game, unless
            `time` expires during a search. A copy or an unpickled opponent restarts from the seed.
        time: The timeout for each move: seconds, a `timedelta`, or text such as "500ms". The
            default is 1 second, unless `nodes` is given.
        nodes: The maximum number of positions to visit for each move. Unlike `time`, this limit
            is deterministic.

    Raises:
        InputError: An argument is invalid.
    """

    def __init__(
        self,
        level: str = "perfect",
        seed: int | None = None,
        *,
        time: Time | None = None,
        nodes: int | None = None,
    ) -> None:
        self._seed = seed
        self._max_nodes = validate_node_limit(nodes)
        self._timeout_seconds = (
            _DEFAULT_TIMEOUT_SECONDS if time is None and nodes is None else to_seconds(time)
        )
        self._player = _native.Opponent(
            replace_surrogates(str(level)), create_rng(seed).getrandbits(64)
        )
        self._level = self._player.level
        self._lock = threading.Lock()

    @property
    def level(self) -> str:
        """The name of the level, in lower case."""
        return self._level

    def choose(
        self,
        position: Board,
        *,
        game: GameLike | None = None,
        k: int | None = None,
        turn: str | None = None,
        marks: Marks | None = None,
    ) -> Move:
        """Returns a move for the side to move.

        Args:
            position, game, k, turn, marks: As for `Position`.

        Raises:
            IllegalMoveError: The game is over.
            InputError: An argument is invalid.
        """
        parsed_position = Position(position, game=game, k=k, turn=turn, marks=marks)
        with self._lock:
            index = self._player.choose_move(
                parsed_position._native_position, self._timeout_seconds, self._max_nodes
            )
        return get_cells(parsed_position.game)[index]

    __call__ = choose

    def __repr__(self) -> str:
        return f"Opponent({self._level!r}, seed={self._seed!r})"

    def __reduce__(self) -> tuple[Callable[..., Opponent], tuple[str, int | None]]:
        time = float("inf") if self._timeout_seconds is None else self._timeout_seconds
        return functools.partial(Opponent, time=time, nodes=self._max_nodes), (
            self._level,
            self._seed,
        )
