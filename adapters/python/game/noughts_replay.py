"""Backtracks without `fork`, as on Windows and in Pyodide, by replaying inside one interpreter.

Call `set_up`, and then either `handle_request` for each request or `serve_checker`.
"""

from __future__ import annotations

import _thread
import importlib
import json
import os
from typing import Any, Callable

import noughts_clock as clock
import noughts_game as game
import noughts_host as host
import noughts_replay_memo as replay_memo
from noughts_channel import REPLY_PREFIX, Channel
from noughts_snapshot import Snapshot
from noughts_unwind import abort_game, run_abortable

snapshot: Snapshot | None = None


def set_up(setup: Any) -> None:
    """Selects the program of the protocol's `setup`, in the working directory. It may be called
    again, for another program or other options.
    """
    global snapshot
    if snapshot:
        directory = os.getcwd()
        snapshot.discard()
        os.chdir(directory)
        importlib.invalidate_caches()
    else:
        game.install(replay_memo.begin_step)
        vars(os).update(_exit=lambda _: host.end_game())
    replay_memo.clear()
    game.apply_setup(setup)
    snapshot = Snapshot()


def replay_game(on_reply: Callable[[host.Screen], None]) -> None:
    """Runs `host.request` from the start, until a request needs another branch. `on_reply` receives
    each reply, and must store the next request or call `abort_game`.
    """

    def serve_requests(screen: host.Screen) -> str:
        while reply := host.find_reply(screen):
            if reply is host.NEEDS_RESTART:
                abort_game()
            on_reply(reply)
        return host.begin_next_step()

    assert snapshot, "set_up has not been called"
    host.serve_requests = serve_requests
    host.completed_steps.clear()
    snapshot.restore()
    clock.set_time(0.0)
    run_abortable(game.run_game)
    replay_memo.end_replay()


def handle_request(line: str) -> str:
    """Returns the JSON screen for the request `line`. It never blocks for input."""
    replies = []

    def store_reply(screen: host.Screen) -> None:
        replies.append(json.dumps(screen))
        abort_game()

    host.request[:] = line.encode().split(b"\t")
    replay_game(store_reply)
    return replies[0]


def serve_checker(checker: Channel) -> None:
    """Serves the requests of `checker`. A request that extends the previous one continues its run."""

    def send_reply(screen: host.Screen) -> None:
        checker.exchange(REPLY_PREFIX + host.encode_screen(screen))
        # A thread cannot be aborted, and would run on into the next replay.
        while _thread._count() and host.find_reply(screen) is host.NEEDS_RESTART:
            checker.exchange(REPLY_PREFIX + host.encode_screen(host.NEEDS_RESTART))

    while True:
        replay_game(send_reply)
