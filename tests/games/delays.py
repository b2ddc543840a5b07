"""Perfect, but delayed in one position in the way that the variable DELAY names."""
import os
import signal
import subprocess
import sys
import threading
import time

from brain import EMPTY, best_cells, is_over, put, show


def delay_move(delay: str) -> None:
    if delay == "suspended":
        # No CPU time for 3 s, as on an overloaded machine.
        script = f"sleep 3; while kill -CONT {os.getpid()}; do sleep 0.1; done"
        with subprocess.Popen(["sh", "-c", script]) as resumer:
            os.kill(os.getpid(), signal.SIGSTOP)
            resumer.kill()
    elif delay == "blocked":
        threading.Event().wait(600)
    elif delay == "child-loop":
        subprocess.run([sys.executable, "-c", "while True: pass"], check=False)
    elif delay == "slow":
        deadline = time.process_time() + 2.2
        while time.process_time() < deadline:
            pass


def choose_cell(board: str, mark: str) -> int:
    if board == "XXO O    " and mark == "X":
        delay_move(os.environ["DELAY"])
    return best_cells(board, mark)[0]


if __name__ == "__main__" and "LINE_PROTOCOL" in os.environ:
    for line in sys.stdin:
        position, side = line.upper().split()
        index = choose_cell(position.replace("/", "").replace(".", " "), side)
        print("abc"[index % 3] + str(3 - index // 3))
elif __name__ == "__main__":
    board = put(EMPTY, 0, "X")
    while not is_over(board):
        show(board)
        index = int(input("Cell 1-9: ")) - 1
        if board[index] == " ":
            board = put(board, index, "O")
            board = board if is_over(board) else put(board, choose_cell(board, "X"), "X")
    show(board)
