"""A console game whose computer player takes the first empty cell."""

LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]
board = [" "] * 9


def print_board():
    print("\n-+-+-\n".join("|".join(board[start : start + 3]) for start in (0, 3, 6)))


def has_line(mark):
    return any(all(board[int(index)] == mark for index in line) for line in LINES)


for mark in "XOXOXOXOX":
    print_board()
    board[int(input("Your move (1-9): ")) - 1 if mark == "X" else board.index(" ")] = mark
    if has_line(mark):
        break
print_board()
