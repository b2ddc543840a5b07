"""Perfect when the person chooses O. The variable VARIANT sets what the choice X leads to.

The variable LAYOUT sets what is printed next to each board, with no line between them.
"""
import os

from brain import EMPTY, best_cells, is_over, other, put

variant = os.environ.get("VARIANT", "perfect")
layout = os.environ.get("LAYOUT", "plain")


def print_rows(cells, width: int = 3) -> None:
    for start in range(0, len(cells), width):
        print("[" + "][".join(cells[start : start + width]) + "]")


def print_board(board: str) -> None:
    print("Board:")
    if layout == "framed":
        print_rows("abc")
    print_rows(list(board) if layout != "numbered" else [
        str(index) if mark == " " else mark for index, mark in enumerate(board)
    ])
    print_rows({"plain": "", "framed": "abc", "letters": "qweasdzxc"}.get(layout, "012345678"))


human = ""
while human not in ("X", "O"):
    human = input("Your mark, X or O: ").upper()
if human == "O":
    variant = "perfect"
if variant == "crash":
    [].pop()
if variant == "late-crash":
    input("Press Enter")
    raise RuntimeError("no opening book")
while variant == "larger":
    print_rows(" " * 16, 4)
    input("Cell: ")
board, turn = EMPTY, "X"
while not is_over(board):
    if variant != "hidden":
        print_board(board)
    if variant == "demonstration":
        input("Press Enter")
        index = best_cells(board, turn)[0]
    elif turn == human or variant in ("two-player", "no-reply"):
        index = int(input("Cell: "))
        if board[index] != " ":
            continue
    elif variant == "reply-crash":
        index = {}[board]
    elif variant == "flawed" and board.count(" ") < 8:
        index = board.index(" ")
    else:
        index = best_cells(board, turn)[0]
    board = put(board, index, turn)
    turn = turn if variant == "no-reply" else other(turn)
print_board(board)
