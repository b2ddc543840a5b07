from __future__ import annotations

import csv
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from typing import Any

import oracle
import pytest

import noughts
from noughts import Position

DATA_DIRECTORY = Path(__file__).parents[2] / "engine/tests/data"
# Its value is unknown, so a search runs until it is cancelled.
UNSOLVED_GAME = "11,11,5"


def test_values_match_an_exhaustive_search() -> None:
    with (DATA_DIRECTORY / "positions.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    for row in rows[::8]:
        position = Position(row["position"], game=row["game"], turn=row["turn"])
        solution, analysis = (
            noughts.solve(position, plies=True),
            noughts.analyse(position, time=None),
        )
        assert (solution.result[0], solution.plies or 0) == (row["result"][0], int(row["plies"]))
        expected = [mark for mark in row["moves"] if mark in "xod"]
        assert [move.result[0] for move in analysis.moves] == expected
        assert solution.best is not None
        assert oracle.flatten_board(row["moves"])[solution.best] == row["result"][0]


def test_a_solution_has_the_fields_of_the_json() -> None:
    solution = noughts.solve("xx./oo./...", turn="o")
    assert (solution.result, solution.plies, solution.turn, solution.over) == ("o", 1, "o", False)
    assert solution.best == "c2" and solution.game == (3, 3, 3) and solution.cannot_win == ("x",)
    assert pickle.loads(pickle.dumps(solution)) == solution
    assert noughts.solve("xxx/oo./...").best is None


@pytest.mark.parametrize("time", [0, 0.01, "10ms", timedelta(milliseconds=10)])
def test_timeout_gives_unknown_result(time: Any) -> None:
    solution = noughts.solve(game=UNSOLVED_GAME, time=time)
    assert (solution.result, solution.best, solution.plies) == ("unknown", None, None)
    assert noughts.analyse(game=UNSOLVED_GAME, time=time).result == "unknown"


@pytest.mark.parametrize(
    "limit",
    [
        {"time": -1},
        {"time": float("nan")},
        {"time": "soon"},
        {"nodes": -1},
        {"threads": 0},
        {"memory": 512},
    ],
)
def test_error_names_invalid_limit(limit: dict[str, Any]) -> None:
    with pytest.raises(noughts.InputError, match=next(iter(limit))):
        noughts.solve(**limit)


def test_verify_accepts_proof_and_rejects_truncated_copy(tmp_path: Path) -> None:
    path = tmp_path / "draw.proof"
    assert noughts.solve(game="5,5,4", proof=str(path)).proof == path
    proved = noughts.verify(path)
    assert (proved.result, proved.position) == ("draw", Position(game="5,5,4"))
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(noughts.InvalidProofError, match="draw.proof is invalid"):
        noughts.verify(path)
    with pytest.raises(FileNotFoundError, match="absent"):
        noughts.verify(tmp_path / "absent")


def test_unfinished_proof_leaves_file_unchanged(tmp_path: Path) -> None:
    path = tmp_path / "old.proof"
    path.write_text("noughts-proof 1\n")
    with pytest.warns(RuntimeWarning, match="no proof"):
        assert noughts.solve(game=UNSOLVED_GAME, time=0.01, proof=path).proof is None
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "noughts-proof 1\n")


def test_another_kind_of_file_is_replaced_only_with_force(tmp_path: Path) -> None:
    path = tmp_path / "notes.txt"
    path.write_text("my notes")
    with pytest.raises(FileExistsError, match=r"notes\.txt.*force=True"):
        noughts.solve(game=UNSOLVED_GAME, proof=path)
    assert path.read_text() == "my notes"
    noughts.solve(proof=path, force=True)
    assert (noughts.verify(path).result, list(tmp_path.iterdir())) == ("draw", [path])


@pytest.mark.skipif(sys.platform == "win32", reason="a symlink needs a privilege")
def test_a_proof_is_written_through_a_symlink(tmp_path: Path) -> None:
    link, target = tmp_path / "link", tmp_path / "target"
    link.symlink_to(target)
    noughts.solve(proof=link)
    assert link.is_symlink() and noughts.verify(target).result == "draw"


def test_a_dash_is_refused_as_the_proof(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    with pytest.raises(noughts.InputError, match="stdout"):
        noughts.solve(proof="-")
    assert not list(tmp_path.iterdir())


def test_a_path_that_cannot_be_written_is_refused_before_the_search(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="a.proof"):
        noughts.solve(game=UNSOLVED_GAME, proof=tmp_path / "absent/a.proof")
    with pytest.raises(IsADirectoryError):
        noughts.solve(game=UNSOLVED_GAME, proof=tmp_path)


def test_threads_may_share_a_solver() -> None:
    games = [Position(game=game) for game in ["5,5,4", "6,5,4"] * 4]
    with ThreadPoolExecutor(4) as pool:
        results = [solution.result for solution in pool.map(noughts.Solver().solve, games)]
    assert results == ["draw", "x"] * 4


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
@pytest.mark.parametrize(
    "search",
    [
        "solve(position)",
        "analyse(position, time=None)",
        "solve_many([position] * 2, move_values=True)",
        "Opponent(time='1h').choose(position)",
    ],
)
def test_search_releases_gil_and_stops_on_sigint(search: str) -> None:
    # The signal comes from a Python thread, which can only run if the search has released the GIL.
    script = f"""
import os, signal, threading, time, noughts
def interrupt(start=time.process_time()):
    while time.process_time() < start + 0.2:
        time.sleep(0.01)
    os.kill(os.getpid(), signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
position = noughts.Position(game="{UNSOLVED_GAME}", moves="f6 g7")
threading.Thread(target=interrupt).start()
noughts.{search}
"""
    command = [sys.executable, "-c", script]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode == -signal.SIGINT and "KeyboardInterrupt" in result.stderr


def test_opponent_is_deterministic_for_seed() -> None:
    def play_game(opponent: noughts.Opponent) -> Position:
        position = Position(game="6,6,4")
        while not position.over:
            position = position.after(opponent.choose(position))
        return position

    opponent = noughts.Opponent("Easy", seed=3, nodes=1000)
    assert opponent.level == "easy"
    assert play_game(opponent) == play_game(pickle.loads(pickle.dumps(opponent)))
    assert len({play_game(noughts.Opponent("easy", seed)) for seed in range(5)}) > 1
    with pytest.raises(noughts.IllegalMoveError, match="over"):
        opponent.choose("xxx/oo./...")
    with pytest.raises(noughts.InputError, match="not a level"):
        noughts.Opponent("best")
