"""Alpha-beta against OpenSpiel's C++ MCTS, at 50 ms per move: python benchmarks/strength.py GAME [ROUNDS]"""

import sys
from time import perf_counter

import numpy as np
import pyspiel
from timing import create_openspiel_state, sample_openings

import arena

MOVE_SECONDS = 0.05
OPENSPIEL_NAMES = {"connect4": "connect_four", "othello": "othello"}


def main(name, rounds):
    game, agent = arena.make_game(name), arena.make_agent("alphabeta", time=MOVE_SECONDS)
    agent.prepare(game)
    rewards, overruns = [], []
    for seed, (actions, opening_state) in enumerate(sample_openings(game, rounds, 4)):
        for seat in (0, 1):
            evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
            bot = pyspiel.MCTSBot(
                pyspiel.load_game(OPENSPIEL_NAMES[name]),
                evaluator,
                2.0,
                10**9,
                1000,
                True,
                seed,
                False,
                max_wall_clock_time=MOVE_SECONDS,
            )
            state, openspiel_state = opening_state, create_openspiel_state(OPENSPIEL_NAMES[name], actions)
            while not game.is_over(state):
                if game.player(state) == seat:
                    start_time = perf_counter()
                    action = agent.decide(game, state, seed).action
                    overruns.append(perf_counter() - start_time - MOVE_SECONDS)
                else:
                    action = bot.step(openspiel_state)
                state = game.play(state, action)
                openspiel_state.apply_action_with_legality_check(action)
            rewards.append(game.reward(state, seat))
    record = ", ".join(
        f"{rewards.count(reward)} {label}" for reward, label in ((1, "won"), (0, "drawn"), (-1, "lost"))
    )
    print(f"{name}: scored {(np.mean(rewards) + 1) / 2:.1%} ({record})")
    print(f"{name}: worst overrun of the time limit {1000 * max(overruns):.2f} ms")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 100)
