"""Compares our values with those of OpenSpiel's own alpha-beta search, on its game `mnk`.

pip install open_spiel
"""

import random
import sys

import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

import noughts

GAMES = [(3, 3, 3), (4, 3, 3), (3, 5, 3), (4, 4, 4), (5, 4, 4)]
POSITION_COUNT = 30
# OpenSpiel's search is slow with more empty cells.
MAX_EMPTY_CELLS = 8


def main() -> None:
    rng, mismatch_count = random.Random(1), 0
    for cols, rows, k in GAMES:
        game = pyspiel.load_game("mnk", {"m": cols, "n": rows, "k": k})
        states: list[pyspiel.State] = []
        while len(states) < POSITION_COUNT:
            state = game.new_initial_state()
            while len(state.legal_actions()) > MAX_EMPTY_CELLS:
                state.apply_action(rng.choice(state.legal_actions()))
            if not state.is_terminal():
                states.append(state)

        # `str(state)` is the board's rows, which noughts parses directly.
        actual_values = noughts.solve_many(
            [str(state) for state in states], game=(cols, rows, k)
        ).results
        expected_values = [
            alpha_beta_search(game, state, maximizing_player_id=0)[0] for state in states
        ]
        match_count = sum(
            actual == expected for actual, expected in zip(actual_values, expected_values)
        )
        mismatch_count += POSITION_COUNT - match_count
        print(f"{cols},{rows},{k}: {match_count} of {POSITION_COUNT} values agree")
    sys.exit(mismatch_count > 0)


if __name__ == "__main__":
    main()
