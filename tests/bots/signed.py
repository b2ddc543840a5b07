HUMAN, COMP = -1, +1
board = [[0, 0, 0], [0, 0, 0], [0, 0, 0]]
known = {}


def has_line(state, player):
    diagonals = [[state[i][i] for i in range(3)], [state[2 - i][i] for i in range(3)]]
    return [player] * 3 in [*state, *map(list, zip(*state)), *diagonals]


def minimax(state, depth, player):
    score = has_line(state, COMP) - has_line(state, HUMAN)
    if depth == 0 or score != 0:
        return [-1, -1, score]
    key = str(state), depth, player
    if key not in known:
        best = [-1, -1, -2 * player]
        for x, y in [(x, y) for x in range(3) for y in range(3) if state[x][y] == 0]:
            state[x][y] = player
            value = minimax(state, depth - 1, -player)[2]
            state[x][y] = 0
            if value * player > best[2] * player:
                best = [x, y, value]
        known[key] = best
    return known[key]


def main():
    while True:
        try:
            print(int(input("Your move: ")))
        except Exception:
            print("Try again")


main()
