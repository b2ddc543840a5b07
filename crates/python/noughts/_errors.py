"""The package's exceptions. `_native` imports them by name."""

from __future__ import annotations


class Error(Exception):
    """The base of every exception that this package defines."""


class InputError(Error, ValueError):
    """A board, game, move or limit is invalid. The message names the argument."""


class AmbiguousBoardError(InputError):
    """The board is numeric, and there is no `marks` argument to identify X and O."""


class ImpossiblePositionError(InputError):
    """The board is unreachable by legal play."""


class IllegalMoveError(InputError):
    """The cell is occupied or off the board, or the game is over."""


class BadRowError(InputError):
    """A batch contains invalid boards. The first one's error is the `__cause__`."""

    def __init__(self, reasons: dict[int, str]) -> None:
        super().__init__(reasons)
        self.reasons = reasons
        """The error message of each invalid row, by its index."""
        self.row = min(reasons)
        """The zero-based index of the first invalid row."""

    def __str__(self) -> str:
        error_count = len(self.reasons)
        suffix = (
            f" ({error_count:,} rows are bad; skip_bad=True labels the rest)"
            if error_count > 1
            else ""
        )
        return f"row {self.row}: {self.reasons[self.row]}{suffix}"


class PolicyError(InputError, TypeError):
    """`check` cannot call the policy, or cannot interpret its return value. There is no verdict."""


class InvalidProofError(Error, ValueError):
    """The file is not a valid proof, and so proves nothing."""


class CheckpointError(Error, OSError):
    """The checkpoint directory is locked, belongs to another solve, or cannot be written."""


class ClusterError(Error, RuntimeError):
    """The scheduler is unreachable, or none of its workers can run a job."""
