"""The pipes that carry the game protocol, from the checker or between forked processes."""

from __future__ import annotations

import json
import os
from os import _exit as exit_process
from typing import Any

import noughts_host as host

READ_BUFFER_BYTES = 1 << 14
REPLY_PREFIX = b"\nnoughts:"


class Channel:
    def __init__(self, read_descriptor: int, write_descriptor: int) -> None:
        self.read_descriptor, self.write_descriptor = read_descriptor, write_descriptor

    def send(self, line: bytes) -> None:
        while line:
            line = line[os.write(self.write_descriptor, line) :]

    def read_line(self) -> bytes:
        """The peer waits for a response to each line, so no read goes past the newline."""
        line = chunk = os.read(self.read_descriptor, READ_BUFFER_BYTES)
        while chunk and not chunk.endswith(b"\n"):
            chunk = os.read(self.read_descriptor, READ_BUFFER_BYTES)
            line += chunk
        return line

    def close(self) -> None:
        os.close(self.read_descriptor)
        os.close(self.write_descriptor)

    def read_setup(self) -> Any:
        """Parses the setup line, and stores the first request, which may arrive in the same read."""
        received = self.read_line()
        while received.count(b"\n") == 1:
            received += self.read_line() or exit_process(0)
        setup, first_request = received.splitlines()
        host.request[:] = first_request.split(b"\t")
        return json.loads(setup)

    def exchange(self, reply: bytes) -> None:
        """Sends `reply`, and stores the next request. Exits if the peer has closed the channel."""
        self.send(reply)
        line = self.read_line() or exit_process(0)
        host.request[:] = line.rstrip(b"\r\n").split(b"\t")
