"""Plays the engine against itself through pygomo, a real Gomocup client."""

import sys

from pygomo import BoardPosition, EngineClient, Move

with EngineClient(sys.argv[1]) as first_engine, EngineClient(sys.argv[1]) as second_engine:
    for engine in (first_engine, second_engine):
        assert engine.start(board_size=15)
        engine.set_time(turn_time_ms=50)
        engine.set_rule(0)
    assert "noughts" in first_engine.about()
    moves = [first_engine.begin(timeout=10).move]
    for engine in (second_engine, first_engine) * 4:
        moves.append(engine.turn(moves[-1], timeout=10).move)
    assert len({(move.col, move.row) for move in moves}) == len(moves)
    assert first_engine.takeback(moves[-1]) and first_engine.restart()
    first_engine.stop()
    position = BoardPosition()
    for col in range(4):
        position.add_move(Move((col, 3)), 2)
        position.add_move(Move((2 * col, 9)), 1)
    blocking_move = first_engine.board(position, timeout=10).move
    assert (blocking_move.col, blocking_move.row) == (4, 3)
print("pygomo played a game and got the forced block.")
