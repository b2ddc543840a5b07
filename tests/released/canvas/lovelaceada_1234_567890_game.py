"""Takes the first empty cell."""


def choose(board):
    return board.index(0)
