"""Its computer is perfect, but the test that ends the game leaves out the diagonal c3-b2-a1."""
from player import LINES, OPENING, has_line, play_round

board = OPENING
while True:
    print(*(" | ".join(board[start:start + 3]) for start in (0, 3, 6)), sep="\n")
    if has_line(board, LINES[:7]) or "." not in board:
        break
    board = play_round(board, int(input("Cell (1-9): ")) - 1)
