"""Node-limited duels of selective search: python benchmarks/selective_search.py GAME PAIRS NODES [SWITCH...]

Alpha-beta with the game's default switches, or all if it has none, plays one with SWITCH off, from random
openings and both seats. ``selective`` stands for all switches, and ``A+B`` for two. Results do not depend on
the machine's load.
"""

import sys
from time import process_time

import numpy as np
from timing import sample_openings

import arena

OPENING_PLIES = 4
MAX_PLIES = 200
"""A longer game counts as a draw."""


def play_game(game, state, agents, seed):
    """Return the score of seat 0, from 0 to 1."""
    for _ in range(MAX_PLIES):
        state = game.play(state, agents[game.player(state)].decide(game, state, seed).action)
        if game.is_over(state):
            return (game.reward(state, 0) + 1) / 2
    return 0.5


def run_duel(game, agent, opponent, pair_count):
    """Return the mean score of `agent`, and the half-width of its 95% confidence interval."""
    pair_scores = [
        (
            play_game(game, state, (agent, opponent), seed)
            + 1
            - play_game(game, state, (opponent, agent), seed)
        )
        / 2
        for seed, (_, state) in enumerate(sample_openings(game, pair_count, OPENING_PLIES))
    ]
    return np.mean(pair_scores), 1.96 * np.std(pair_scores, ddof=1) / np.sqrt(pair_count)


def main(name, pair_count, nodes, switches):
    game = arena.make_game(name)
    defaults = {} if game.selective_switches else {"selective": True}
    agent = arena.make_agent("alphabeta", nodes=nodes, **defaults)
    for switch in switches:
        options = defaults | dict.fromkeys(switch.split("+"), False)
        opponent = arena.make_agent("alphabeta", nodes=nodes, **options)
        start_time = process_time()
        score, error = run_duel(game, agent, opponent, pair_count)
        seconds = process_time() - start_time
        print(f"{name}, against {switch}=false: {score:.1%} ± {error:.1%} in {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4:] or ["selective"])
