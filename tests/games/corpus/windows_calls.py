"""Perfect. It uses modules that exist only on Windows, and prints a board with no grid lines."""
import msvcrt
import winsound
from ctypes import *

from player import OPENING, has_line, play_round

windll.kernel32.SetConsoleMode(windll.kernel32.GetStdHandle(-11), 7)
margin = " " * (windll.user32.GetSystemMetrics(0) // 960)
board = OPENING
while True:
    print(*(margin + board[start:start + 3] for start in (0, 3, 6)), sep="\n")
    if has_line(board) or "." not in board:
        break
    while msvcrt.kbhit():
        msvcrt.getch()
    print("Press a digit from 1 to 9")
    while not msvcrt.kbhit():
        pass
    board = play_round(board, int(msvcrt.getch().decode()) - 1)
    winsound.PlaySound("move.wav", winsound.SND_FILENAME | winsound.SND_ASYNC)
