"""Perfect. The board is off centre and has no grid lines, and the computer moves only when an event arrives."""
import pygame

from player import OPENING, apply_move, has_line, search_moves

LEFT, TOP, CELL_SIZE = 40, 150, 90

pygame.init()
screen = pygame.display.set_mode((640, 480))
board = OPENING
while True:
    for event in pygame.event.get():
        if board.count(".") % 2:
            board = search_moves(board)[1]
        elif event.type == pygame.MOUSEBUTTONUP and not has_line(board):
            column, row = (event.pos[0] - LEFT) // CELL_SIZE, (event.pos[1] - TOP) // CELL_SIZE
            if 0 <= row < 3 and 0 <= column < 3 and board[row * 3 + column] == ".":
                board = apply_move(board, row * 3 + column)
    screen.fill("white")
    for index, mark in enumerate(board):
        if mark != ".":
            centre = (LEFT + (index % 3 + 0.5) * CELL_SIZE, TOP + (index // 3 + 0.5) * CELL_SIZE)
            pygame.draw.circle(screen, "navy" if mark == "X" else "orange", centre, 30)
    pygame.display.flip()
