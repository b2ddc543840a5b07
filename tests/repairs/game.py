from bot import choose_move, find_winner


def print_board():
    for row in range(3):
        print(" | ".join(board[3 * row : 3 * row + 3]))


board = list("O        ")
print_board()
while not find_winner(board) and " " in board:
    cell = int(input("Cell 1-9: ")) - 1
    if board[cell] != " ":
        continue
    board[cell] = "X"
    if not find_winner(board) and " " in board:
        board[choose_move(board)] = "O"
    print_board()
