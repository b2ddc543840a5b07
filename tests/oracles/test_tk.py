"""Runs `tk_cases.py` in real Tk, under Xvfb, and in the checker's stand-in, and compares them."""

from __future__ import annotations

import json
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

CASES_COMMAND = [sys.executable, "-B", str(Path(__file__).with_name("tk_cases.py"))]
TIMEOUT_SECONDS = 120


def run_cases(command: list[str]) -> dict[str, list[Any]]:
    stdout = subprocess.check_output(command, stdin=subprocess.DEVNULL, timeout=TIMEOUT_SECONDS)
    values_by_case: dict[str, list[Any]] = json.loads(stdout)
    return values_by_case


class TkOracleTest(unittest.TestCase):
    maxDiff = None

    def test_stand_in_matches_real_tk(self) -> None:
        expected = run_cases(["xvfb-run", "--auto-servernum", *CASES_COMMAND])
        actual = run_cases([*CASES_COMMAND, "--stand-in"])
        self.assertTrue(expected)
        for name, expected_values in expected.items():
            with self.subTest(name):
                self.assertNotIn('"exception"', json.dumps(expected_values))
                self.assertEqual(actual[name], expected_values)


if __name__ == "__main__":
    unittest.main()
