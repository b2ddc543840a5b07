"""Perfect play for tic-tac-toe and every m,n,k game: k in a row on a board of up to 20×20.

>>> import noughts
>>> solution = noughts.solve("xx./oo./...")
>>> solution.result, solution.best.cell, solution.plies
('x', 'c3', 1)

Every result is exact or "unknown". Heuristic values appear only in an `Estimate`.
"""

from . import _native
from ._answers import Analysis, Estimate, MoveValue, Solution
from ._batch import NO_VALUE, Labels, solve_many
from ._check import check
from ._errors import (
    AmbiguousBoardError,
    BadRowError,
    CheckpointError,
    ClusterError,
    Error,
    IllegalMoveError,
    ImpossiblePositionError,
    InputError,
    InvalidProofError,
    PolicyError,
)
from ._game import Game, Move
from ._generate import positions, sample
from ._opponent import Opponent
from ._position import Position
from ._proofs import Proved, verify
from ._report import Example, Report
from ._solver import Solver, analyse, solve

__version__ = _native.VERSION

__all__ = [
    "NO_VALUE",
    "AmbiguousBoardError",
    "Analysis",
    "BadRowError",
    "CheckpointError",
    "ClusterError",
    "Error",
    "Estimate",
    "Example",
    "Game",
    "IllegalMoveError",
    "ImpossiblePositionError",
    "InputError",
    "InvalidProofError",
    "Labels",
    "Move",
    "MoveValue",
    "Opponent",
    "PolicyError",
    "Position",
    "Proved",
    "Report",
    "Solution",
    "Solver",
    "analyse",
    "check",
    "positions",
    "sample",
    "solve",
    "solve_many",
    "verify",
]
