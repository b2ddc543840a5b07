"""`python -m noughts` is the `noughts` command."""

import sys

from ._command import run_command

if __name__ == "__main__":
    sys.exit(run_command(sys.argv[1:], prepend_interpreter=True))
