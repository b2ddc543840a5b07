"""Finds a program's modules and assets regardless of letter case and of the author's paths."""

from __future__ import annotations

import importlib.util
import ntpath
import os
import sys
from importlib.machinery import ModuleSpec
from typing import Sequence


class CaseInsensitiveFinder:
    """Lets `import board` find `Board.py`. It is last in `sys.meta_path`, so exact matches take
    precedence.
    """

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        expected_name = name.rpartition(".")[2].lower() + ".py"
        for directory in filter(os.path.isdir, path or sys.path):
            if os.path.abspath(directory).startswith(os.path.dirname(os.getcwd())):
                for file_name in os.listdir(directory):
                    if file_name.lower() == expected_name:
                        module_path = os.path.abspath(os.path.join(directory, file_name))
                        return importlib.util.spec_from_file_location(name, module_path)
        return None


def find_file(path: str) -> str | None:
    """Returns `path` if it exists, or a file with its base name under the working directory."""
    if os.path.isfile(path):
        return path
    expected_name = ntpath.basename(path).lower()
    for directory, _, file_names in os.walk(os.curdir):
        for file_name in file_names:
            if file_name.lower() == expected_name:
                return os.path.join(directory, file_name)
    return None


def install() -> None:
    sys.meta_path.append(CaseInsensitiveFinder())
