"""`python -m noughts.cluster`, with the output and the exit statuses of `noughts solve`."""

from __future__ import annotations

import argparse
import logging
import signal
import sys

from .._errors import Error
from .._limits import resolve_thread_count, validate_integer
from .._position import Position, from_native
from ._connection import connect
from ._coordinator import logger
from ._solve import ClusterSolve

EXIT_DONE, EXIT_BAD_INPUT, EXIT_INCOMPLETE = 0, 2, 3
MAX_LOCAL_WORKER_COUNT = 256

EXAMPLES = """\
examples:
  python -m noughts.cluster --game 9,7,5 --proof draw.proof
  python -m noughts.cluster --scheduler tcp://HOST:8786 --game gomoku --checkpoint work --json

exit status: 0 done; 2 bad input, or no cluster to be had; 3 --time expired, or interrupted."""


def main(arguments: list[str]) -> int:
    options = _create_parser().parse_args(arguments)
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    # Slurm and Kubernetes end a job with SIGTERM, and a script's background job ignores SIGINT.
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, signal.default_int_handler)
    try:
        return _run_solve(options)
    except (Error, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return EXIT_BAD_INPUT
    except KeyboardInterrupt:
        return EXIT_INCOMPLETE


def add_position_arguments(parser: argparse.ArgumentParser) -> None:
    add_argument = parser.add_argument
    add_argument(
        "position", nargs="?", help="rows from the top, such as x../.o./... (default: empty)"
    )
    add_argument("-g", "--game", help="COLS,ROWS,K, tictactoe or gomoku")
    add_argument("--moves", help='moves to play first, such as "h8 h9"')
    add_argument(
        "--turn", metavar="x|o", help="who moves on the board, if both sides have as many marks"
    )
    add_argument("--marks", metavar="X,O", help="how X and O are written, such as 1,2")


def read_position(options: argparse.Namespace) -> Position:
    marks = options.marks and options.marks.split(",")
    position = Position(options.position, game=options.game, turn=options.turn, marks=marks)
    # Unlike `moves=`, the flag takes the digits 1-9 as cells, as `noughts solve` does.
    return (
        position
        if options.moves is None
        else from_native(position._native_position.play_moves(options.moves))
    )


def _create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m noughts.cluster",
        description="Find who wins, with the work shared among Dask's workers.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_position_arguments(parser)
    add_exclusive_argument = parser.add_mutually_exclusive_group().add_argument
    add_exclusive_argument(
        "--scheduler", metavar="ADDRESS", help="a running scheduler, such as tcp://HOST:8786"
    )
    add_exclusive_argument(
        "--workers", metavar="N", type=int, help="to start here (default: one for each core)"
    )
    add_argument = parser.add_argument
    add_argument(
        "--checkpoint", metavar="DIR", help="save the work here (default: FILE.checkpoint)"
    )
    add_argument(
        "--proof", metavar="FILE", help="write a proof of the result, for `noughts verify`"
    )
    add_argument(
        "--force", action="store_true", help="replace FILE even if it is not empty or a proof"
    )
    add_argument("--time", help="when to give up, such as 90s, 15m or 2h")
    add_argument(
        "--memory", metavar="SIZE", help="for each worker (default: 1G a thread, if it has room)"
    )
    add_argument("--json", action="store_true", help="print what `noughts solve --json` prints")
    return parser


def _run_solve(options: argparse.Namespace) -> int:
    worker_count = resolve_thread_count(None) if options.workers is None else options.workers
    validate_integer("--workers", worker_count, 1, MAX_LOCAL_WORKER_COUNT)
    position = read_position(options)
    with ClusterSolve(
        position, options.checkpoint, options.proof, options.time, options.memory, options.force
    ) as session:
        stop_cause = "--time expired"
        if not session.checkpoint.is_solved():
            try:
                with connect(options.scheduler, worker_count) as client:
                    session.run_jobs(client)
            except KeyboardInterrupt:
                stop_cause = "the solve was interrupted"
        result_json, result_text = session.format_result()
        # The proof is written even if stdout is closed.
        try:
            print(result_json if options.json else result_text, flush=True)
        finally:
            proof_path = session.write_proof()
        if proof_path:
            logger.info("The proof is in %s.", proof_path)
        elif options.proof is not None:
            logger.info("No proof was written: %s.", stop_cause)
        return EXIT_DONE if session.checkpoint.is_solved() else EXIT_INCOMPLETE
