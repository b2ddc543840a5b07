player, opponent = "x", "o"


def evaluate(b):
    rows = ["".join(row) for row in b]
    cols = ["".join(col) for col in zip(*b)]
    for line in [*rows, *cols, b[0][0] + b[1][1] + b[2][2], b[0][2] + b[1][1] + b[2][0]]:
        if line == player * 3:
            return 10
        if line == opponent * 3:
            return -10
    return 0


def free(b):
    return [(i, j) for i in range(3) for j in range(3) if b[i][j] == "_"]


def minimax(b, depth, is_max, alpha, beta):
    score = evaluate(b)
    if score != 0:
        return score
    if not free(b):
        return 0
    for i, j in free(b):
        b[i][j] = player if is_max else opponent
        value = minimax(b, depth + 1, not is_max, alpha, beta)
        b[i][j] = "_"
        if is_max:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return alpha if is_max else beta


def findBestMove(board):
    top, move = -1000, (-1, -1)
    for row, col in free(board):
        board[row][col] = player
        worth = minimax(board, 0, False, top, 1000)
        board[row][col] = "_"
        if worth > top:
            top, move = worth, (row, col)
    return move


print("The best move is", findBestMove([["x", "o", "x"], ["o", "o", "x"], ["_", "_", "_"]]))
