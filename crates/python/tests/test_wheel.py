"""Tests the wheel at NOUGHTS_WHEEL in a new virtual environment, with an empty PATH."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import sys
import urllib.request
import venv
from pathlib import Path

import pytest

import noughts

PROJECT_ROOT = Path(__file__).parents[3]
EMPTY_PATH_ENVIRONMENT = {"PATH": ""}

pytestmark = pytest.mark.skipif(
    "NOUGHTS_WHEEL" not in os.environ or sys.platform == "win32",
    reason="scripts/test-python builds the wheel",
)


@pytest.fixture(scope="module")
def bin_directory(tmp_path_factory: pytest.TempPathFactory) -> Path:
    directory = tmp_path_factory.mktemp("environment")
    venv.create(directory, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", str(directory / "bin/python")]
    subprocess.run([*pip, "install", "-q", "--no-index", os.environ["NOUGHTS_WHEEL"]], check=True)
    return directory / "bin"


def run_command(*command: object, expected_status: int = 0, stdin_text: str = "") -> str:
    result = subprocess.run(
        list(map(str, command)),
        input=stdin_text,
        env=EMPTY_PATH_ENVIRONMENT,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=False,
    )
    assert result.returncode == expected_status, result.stderr
    return result.stdout + result.stderr


def test_each_command_works(bin_directory: Path, tmp_path: Path) -> None:
    command, proof = bin_directory / "noughts", tmp_path / "ничья.proof"
    assert run_command(command, "--version") == f"noughts {noughts.__version__}\n"
    assert json.loads(run_command(command, "solve", "--json", "-x-/-o-/---"))["result"] == "draw"
    run_command(command, "solve", "--game", "5,5,4", "--proof", proof)
    assert "it is a draw" in run_command(command, "verify", proof)
    assert "Winning line" in run_command(command, "analyse", "xo./.../...")
    assert "<svg" in run_command(command, "trace", "--seed", "one", "--format", "svg")
    assert "X" in run_command(command, "play", stdin_text="b2\nq\n")
    assert "noughts" in run_command(command, "completions", "bash") and ".TH" in run_command(
        command, "man"
    )
    assert "both sides" in run_command(command, "solve", "xxx/ooo/...", expected_status=2)
    assert "Usage: noughts" in run_command(
        bin_directory / "python", "-m", "noughts", "fly", expected_status=2
    )
    assert re.search(
        r"^\d+,\d+$",
        run_command(bin_directory / "pbrain-noughts", stdin_text="START 20\nBEGIN\n"),
        re.MULTILINE,
    )


def test_check_finds_interpreter_of_its_environment(bin_directory: Path, tmp_path: Path) -> None:
    bot = tmp_path / "bot.py"
    bot.write_text("def best_move(board):\n    return board.index(' ')\n")
    flags = ["--function", "best_move", "--marks", "X,O, ", "--side", "o", "--json"]
    assert '"verdict":"flawed"' in run_command(
        bin_directory / "noughts", "check", bot, *flags, expected_status=1
    )


def test_the_page_is_served_until_ctrl_c(bin_directory: Path) -> None:
    command = [str(bin_directory / "noughts"), "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(
        command,
        env=EMPTY_PATH_ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as server:
        try:
            assert server.stdout is not None
            address = re.findall(r"http://[\w.]+:\d+", server.stdout.readline())[0]
            proxyless_opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with proxyless_opener.open(address, timeout=60) as response:
                assert b"<html" in response.read()
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=60)[0]
        finally:
            server.kill()


def test_library_has_no_required_dependencies(bin_directory: Path) -> None:
    script = """
import importlib.util, pathlib, noughts
assert importlib.util.find_spec("numpy") is None
assert pathlib.Path(noughts.__file__).with_name("py.typed").exists()
print(noughts.solve_many([[[1, 1, 0], [2, 2, 0], [0, 0, 0]]], marks=(1, 2)).results)
print(noughts.check(lambda position: position.empty_cells()[0]).verdict)
"""
    assert run_command(bin_directory / "python", "-c", script).split() == ["[1]", "flawed"]
