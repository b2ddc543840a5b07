"""A perfect opponent for PettingZoo's tictactoe_v3, here against an agent that moves at random.

pip install pettingzoo pygame-ce
"""

from collections import Counter
from typing import Any

import pettingzoo

import noughts


def choose_action(opponent: noughts.Opponent, observation: dict[str, Any]) -> int:
    """Returns the action for `observation`, for either player."""
    planes = observation["observation"]
    # The first plane holds the marks of the player to move, who is treated as X.
    board = planes[:, :, 0] - planes[:, :, 1]
    return opponent.choose(board, marks=(1, -1), turn="x").index


def play_game(env: Any, opponent: noughts.Opponent, opponent_agent: str) -> str:
    env.reset()
    score = 0
    for agent in env.agent_iter():
        observation, reward, is_terminated, is_truncated, _ = env.last()
        if agent == opponent_agent:
            score += reward
        if is_terminated or is_truncated:
            env.step(None)
        elif agent == opponent_agent:
            env.step(choose_action(opponent, observation))
        else:
            env.step(env.action_space(agent).sample(observation["action_mask"]))
    return {1: "won", 0: "drew", -1: "lost"}[score]


def main() -> None:
    env = pettingzoo.make("aec", "classic/tictactoe-v3")
    opponent = noughts.Opponent("perfect", seed=1)
    for agent in env.possible_agents:
        env.action_space(agent).seed(1)
    for opponent_agent in env.possible_agents:
        outcome_counts = Counter(play_game(env, opponent, opponent_agent) for _ in range(100))
        print(
            f"As {opponent_agent}: won {outcome_counts['won']}, "
            f"drew {outcome_counts['drew']}, lost {outcome_counts['lost']}"
        )


if __name__ == "__main__":
    main()
