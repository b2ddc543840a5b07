"""The entry point of the game adapter's process, which speaks the game protocol on stdio."""

import os

import noughts_game as game
from noughts_channel import Channel


def main() -> None:
    checker = Channel(os.dup(0), os.dup(1))
    setup = checker.read_setup()
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    if hasattr(os, "fork"):
        import noughts_forking as forking
        import noughts_memo as memo
        import noughts_shared_cache as shared_cache

        shared_cache.directory = os.path.dirname(__file__)
        game.install(memo.begin_step)
        game.apply_setup(setup)
        forking.install(checker)
        game.run_game()
    else:
        import noughts_replay as replay

        replay.set_up(setup)
        replay.serve_checker(checker)


main()
