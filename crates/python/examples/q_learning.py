"""A Q-learner that trains by self-play, and is checked on every position during training."""

import random
from collections import defaultdict

import noughts
from noughts import Move, Position

EXPLORATION_RATE = 0.7


class QLearner:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        # The estimated value of each move, for the side that makes it.
        self.q_values: dict[tuple[Position, int], float] = defaultdict(float)

    def choose_greedy_move(self, position: Position) -> Move:
        return max(position.legal_moves(), key=lambda move: self.q_values[position, move.index])

    def train_episode(self) -> None:
        position, history = Position(), []
        while not position.over:
            should_explore = self.rng.random() < EXPLORATION_RATE
            move = (
                self.rng.choice(position.legal_moves())
                if should_explore
                else self.choose_greedy_move(position)
            )
            history.append((position, move))
            position = position.after(move)
        # The game is deterministic, so the learning rate is 1.
        value = 0.0 if position.outcome == "draw" else 1.0
        for position, move in reversed(history):
            self.q_values[position, move.index] = value
            value = -self.q_values[position, self.choose_greedy_move(position).index]


def main() -> None:
    learner, trained_game_count = QLearner(seed=1), 0
    print(" games  mistakes  exploitability")
    for game_count in (0, 1_000, 4_000, 16_000):
        for _ in range(game_count - trained_game_count):
            learner.train_episode()
        trained_game_count = game_count
        report = noughts.check(learner.choose_greedy_move)
        print(f"{game_count:6}  {report.mistakes:8}  {report.exploitability:14.2f}")


if __name__ == "__main__":
    main()
