"""Runs the example scripts with their real dependencies, and all doctests."""

from __future__ import annotations

import doctest
import importlib
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

import noughts

PROJECT_ROOT = Path(__file__).parents[3]
requires_third_party_games = pytest.mark.skipif(
    sys.version_info < (3, 11), reason="OpenSpiel and PettingZoo need Python 3.11"
)


def run_example(example: str, *arguments: str) -> str:
    command = [sys.executable, str(PROJECT_ROOT / "crates/python/examples" / example), *arguments]
    return subprocess.check_output(command, encoding="utf-8", timeout=600)


@requires_third_party_games
def test_the_opponent_never_loses_in_pettingzoo() -> None:
    games = re.findall(r"won (\d+), drew \d+, lost (\d+)", run_example("pettingzoo_opponent.py"))
    assert [(int(win_count) > 50, loss_count) for win_count, loss_count in games] == [
        (True, "0")
    ] * 2


def test_q_learner_mistake_count_decreases() -> None:
    mistake_counts = [
        int(line.split()[1]) for line in run_example("q_learning.py").splitlines()[1:]
    ]
    assert (
        mistake_counts == sorted(mistake_counts, reverse=True)
        and mistake_counts[-1] < mistake_counts[0] / 5
    )


@requires_third_party_games
def test_values_match_openspiel() -> None:
    assert run_example("openspiel_values.py").count("30 of 30 values agree") == 5


@requires_third_party_games
def test_the_benchmark_runs() -> None:
    assert "| The empty 3,3,3 |" in run_example("benchmark.py", "--quick")


def test_docstring_examples_pass() -> None:
    names = [module.name for module in pkgutil.walk_packages(noughts.__path__, "noughts.")]
    results = [doctest.testmod(importlib.import_module(name)) for name in ["noughts", *names]]
    assert sum(result.attempted for result in results) > 10
    assert not any(result.failed for result in results)


def test_manual_examples_pass(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    text = (PROJECT_ROOT / "docs/guide/python.md").read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted > 10 and not result.failed
