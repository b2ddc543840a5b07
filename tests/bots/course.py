import math

X, O, EMPTY = "X", "O", None
known = {}


def player(board):
    cells = [cell for row in board for cell in row]
    return X if cells.count(X) == cells.count(O) else O


def actions(board):
    return {(i, j) for i in range(3) for j in range(3) if board[i][j] is EMPTY}


def result(board, action):
    if action not in actions(board):
        raise ValueError("not a legal move")
    after = [row[:] for row in board]
    after[action[0]][action[1]] = player(board)
    return after


def winner(board):
    diagonals = [[board[i][i] for i in range(3)], [board[i][2 - i] for i in range(3)]]
    for a, b, c in [*board, *zip(*board), *diagonals]:
        if a == b == c and a is not EMPTY:
            return a
    return None


def terminal(board):
    return winner(board) is not None or not actions(board)


def utility(board):
    return {X: 1, O: -1, None: 0}[winner(board)]


def value(board, highest):
    if terminal(board):
        return utility(board)
    key = str(board), highest
    if key not in known:
        best = -math.inf if highest else math.inf
        for action in actions(board):
            best = (max if highest else min)(best, value(result(board, action), not highest))
        known[key] = best
    return known[key]


def minimax(board):
    highest = player(board) == X
    pick = max if highest else min
    return pick(actions(board), key=lambda action: value(result(board, action), not highest))
