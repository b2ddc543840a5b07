"""Backtracks with `fork`.

When the game waits for input after enough work, its process forks: the parent remains as a
snapshot, and the child takes the next input. Requests pass down this process tree and replies pass
up, so that reaching a later move repeats only steps that are cheaper than a fork.
"""

from __future__ import annotations

import gc
import os

import noughts_host as host
import noughts_seeded_random as seeded_random
from noughts_channel import REPLY_PREFIX, Channel

# Steps that cost less CPU time than this in total are repeated, which is cheaper than a snapshot.
MIN_SNAPSHOT_COST_SECONDS = 0.0025
# A snapshot that cost at least this much CPU time survives a request for another branch.
MIN_RETAINED_COST_SECONDS = 0.05
MAX_SNAPSHOT_COUNT = 48


class Child(Channel):
    """The channel to a child, which replies with its step count, snapshot count, cost and JSON."""

    process_id = 0
    # The steps that the child has taken. It can serve every request that starts with them.
    steps: list[bytes]
    snapshot_count = 1
    cost_seconds = 0.0


parent: Channel
is_root = True
# The CPU time of the steps that this process has taken since its fork.
step_cost_seconds = 0.0


def install(checker: Channel) -> None:
    """Makes `host` serve the requests of `checker` from forked snapshots."""
    global parent
    parent = checker
    host.serve_requests = serve_requests
    # A collection writes to every object that it visits, which copies the pages of a child.
    gc.freeze()


def serve_requests(screen: host.Screen) -> str:
    """Serves requests from `screen`. Returns the next input, in a child if this is a snapshot."""
    global step_cost_seconds
    step_cost_seconds += screen.get("duration_seconds", 0.0)
    step_count = len(host.completed_steps)
    is_snapshot = step_count <= 1 or step_cost_seconds >= MIN_SNAPSHOT_COST_SECONDS
    children: list[Child] = []
    while True:
        if reply := host.find_reply(screen):
            body = host.encode_screen(reply)
        elif is_snapshot and (child := select_child(children)):
            body = read_child_reply(children, child)
        else:
            return host.begin_next_step()
        snapshot_count, cost_seconds = 1, step_cost_seconds
        for child in children:
            snapshot_count += child.snapshot_count
            cost_seconds = max(cost_seconds, child.cost_seconds)
        header = b"%d %d %f " % (step_count, snapshot_count, cost_seconds)
        parent.exchange((REPLY_PREFIX if is_root else header) + body)


def select_child(children: list[Child]) -> Child | None:
    """Passes the request to the nearest of `children`, or to a new one, and moves that child to the
    end of the list. Returns it in the parent, and `None` in a new child.
    """
    ancestors = [child for child in children if host.request[: len(child.steps)] == child.steps]
    if not ancestors:
        evict_snapshots(children)
        return fork_child(children)
    child = max(ancestors, key=lambda child: len(child.steps))
    children.remove(child)
    children.append(child)
    child.send(b"\t".join(host.request) + b"\n")
    return child


def fork_child(children: list[Child]) -> Child | None:
    """Appends a new child to `children` and returns it. Returns `None` in the child."""
    global parent, is_root, step_cost_seconds
    (requests, to_child), (from_child, replies) = os.pipe(), os.pipe()
    child, parent_end = Child(from_child, to_child), Channel(requests, replies)
    children.append(child)
    process_id = seeded_random.fork_process()
    if process_id < 0:
        os._exit(1)
    if process_id:
        child.process_id = process_id
        parent_end.close()
        return child
    for channel in [parent, *children]:
        channel.close()
    parent, is_root, step_cost_seconds = parent_end, False, 0.0
    return None


def read_child_reply(children: list[Child], child: Child) -> bytes:
    line = child.read_line()
    if not line:
        wait_status = terminate_child(children, child)
        if wait_status == 0:
            return host.encode_screen({"state": "ended"})
        failure = {"kind": "crash", "message": f"Python ended with wait status {wait_status}"}
        return host.encode_screen({"state": "failed", "failure": failure})
    step_count, snapshot_count, cost_seconds, body = line.split(b" ", 3)
    child.steps = host.request[: int(step_count)]
    child.snapshot_count, child.cost_seconds = int(snapshot_count), float(cost_seconds)
    return body


def evict_snapshots(children: list[Child]) -> None:
    """Terminates the `children` that are cheap to recreate, and the oldest above
    `MAX_SNAPSHOT_COUNT`.
    """
    for child in children[:]:
        if (
            child.cost_seconds < MIN_RETAINED_COST_SECONDS
            or sum(retained.snapshot_count for retained in children) > MAX_SNAPSHOT_COUNT
        ):
            terminate_child(children, child)


def terminate_child(children: list[Child], child: Child) -> int:
    """Closes the pipes of `child`, which makes it exit, and returns its wait status."""
    children.remove(child)
    child.close()
    return os.waitpid(child.process_id, 0)[1]
