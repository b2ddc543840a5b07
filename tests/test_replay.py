"""Compares the Python game adapter's replays in one interpreter with runs in forked processes."""

import json
import pathlib
import subprocess
import sys
import tempfile
import unittest

ADAPTER_DIRECTORY = pathlib.Path(__file__).resolve().parent.parent / "adapters/python"
DRIVER_TEMPLATE = """
import json, os, signal, sys
sys.path[:0] = {directories!r}
if {mode!r} != "fork":
    del os.fork, signal.setitimer
if {mode!r} != "page":
    import noughts_main
import noughts_replay
setup, *requests = sys.stdin.read().splitlines()
noughts_replay.set_up(json.loads(setup))
for request in requests:
    print("noughts:" + noughts_replay.handle_request(request), file=sys.__stdout__)
"""
REPLAY_MODES = ("pipe", "page")
INPUT_LISTS = [["a", "b"], ["a", "c"], ["b"], ["b", "a"], ["a", "b"], ["a", "a"], ["a", "b"], []]

STATEFUL_PROGRAM = """
import builtins, json, math, os, random, sys
import helper
from package import member
helper.history.append(0)
member.count += 1
builtins.count = getattr(builtins, "count", 0) + 1
json.JSONEncoder.count = getattr(json.JSONEncoder, "count", 0) + 1
math.pi += 1
os.environ["COUNT"] = os.environ.get("COUNT", "") + "1"
sys.path.append("extra")
sys.setrecursionlimit(sys.getrecursionlimit() + 1)
os.chdir("package")
while True:
    print(helper.history, member.count, count, json.JSONEncoder.count, math.pi, os.environ["COUNT"])
    print(sys.path.count("extra"), sys.getrecursionlimit(), random.random())
    helper.history.append(input())
    random.seed(3)
"""
RETRYING_PROGRAM = """
def read_move():
    while True:
        try:
            try:
                return input()
            except:
                open("handled", "w").close()
        except BaseException:
            continue
while True:
    try:
        print(read_move())
    finally:
        continue
"""
SEARCH_TEMPLATE = """
import enum, functools, os, random
from random import choice
class Result(enum.Enum):
    DRAW = 0
table, node_count = {{}}, 0
{decorator}
def search(depth, move):
    global node_count
    {prologue}
    if depth == 0:
        return {leaf}
    return {result}
while True:
    move = input()
    result = search(5, move)
    print(result, result is Result.DRAW, node_count, len(table), random.random())
"""
DEFAULT_FRAGMENTS = {
    "decorator": "",
    "prologue": "pass",
    "leaf": "ord(move[0])",
    "result": "sum([search(depth - 1, move + digit) for digit in '012'])",
}
CACHEABLE_FRAGMENTS = [
    {},
    {"prologue": "node_count += 1"},
    {"prologue": "print(depth)"},
    {"prologue": "table[move] = depth"},
    {"leaf": "random.random() + choice([1, 2])"},
    {"decorator": "@functools.lru_cache(None)"},
]
UNCACHEABLE_FRAGMENTS = [
    {"leaf": "Result.DRAW", "result": "[search(depth - 1, move + end) for end in '012'][0]"},
    {"prologue": "table[depth] = table.get(depth, 0) + 1"},
    {"prologue": "table.setdefault(depth, []).append(depth)"},
]


def run_game(mode, files, input_lists=INPUT_LISTS, epilogue=""):
    """Returns the screens for `input_lists`, and the names of the files in the game's directory."""
    setup = {
        "files": [{"name": "game.py", "text": files["game.py"], "repaired_text": None}],
        "traced_functions": [],
        "allows_memoization": mode != "fork",
    }
    requests = ["\t".join(f"1 {text}" for text in ["", *inputs]) for inputs in input_lists]
    directories = [str(ADAPTER_DIRECTORY / name) for name in ("calls", "game")]
    driver = DRIVER_TEMPLATE.format(directories=directories, mode=mode) + epilogue
    with tempfile.TemporaryDirectory() as root:
        directory = pathlib.Path(root, "game")
        for name, text in files.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_text(text)
        command = [sys.executable, "-B", "-c", driver]
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=directory, **options) as process:
            print(json.dumps(setup), file=process.stdin)
            replies = (line.partition(":")[2] for line in process.stdout if line.strip())
            screens = []
            for request in requests:
                print(request, file=process.stdin, flush=True)
                if mode != "page":
                    screens.append(json.loads(next(replies)))
            process.stdin.close()
            screens += map(json.loads, replies)
        file_names = sorted(path.name for path in directory.iterdir())
    return [{**screen, "duration_seconds": 0} for screen in screens], file_names


class ReplayTest(unittest.TestCase):
    def assert_replays_match_forks(self, files, modes=REPLAY_MODES):
        expected = run_game("fork", files)
        self.assertEqual({screen["state"] for screen in expected[0]}, {"typing"})
        for mode in modes:
            self.assertEqual(run_game(mode, files), expected)

    def test_no_state_leaks_between_replays(self):
        modules = {"helper.py": "history = []", "package/member.py": "count = 0"}
        self.assert_replays_match_forks({"game.py": STATEFUL_PROGRAM, **modules})

    def test_exception_handlers_do_not_run_when_a_replay_is_aborted(self):
        self.assert_replays_match_forks({"game.py": RETRYING_PROGRAM})

    def test_cached_searches_have_the_same_effects(self):
        for fragments in CACHEABLE_FRAGMENTS + UNCACHEABLE_FRAGMENTS:
            with self.subTest(fragments):
                text = SEARCH_TEMPLATE.format(**{**DEFAULT_FRAGMENTS, **fragments})
                self.assert_replays_match_forks({"game.py": text}, ["page"])

    def test_a_repeated_step_does_not_repeat_its_search(self):
        epilogue = """
memo = noughts_replay.replay_memo
memo.end_step = lambda: None
noughts_replay.handle_request(request)
print("noughts:" + json.dumps({"call_count": memo.call_count}), file=sys.__stdout__)
"""
        for fragments in CACHEABLE_FRAGMENTS:
            with self.subTest(fragments):
                text = SEARCH_TEMPLATE.format(**{**DEFAULT_FRAGMENTS, **fragments})
                screens, _ = run_game("page", {"game.py": text}, [["a"]] * 3, epilogue)
                # The search has 364 nodes. The root's three children are looked up.
                self.assertEqual(screens[-1]["call_count"], 3)

    def test_a_running_thread_needs_a_new_process(self):
        text = "import threading\nthreading.Thread(target=threading.Event().wait).start()\ninput()"
        screens, _ = run_game("pipe", {"game.py": text}, [["a"], ["b"]])
        self.assertEqual([screen["state"] for screen in screens], ["ended", "needs-restart"])
