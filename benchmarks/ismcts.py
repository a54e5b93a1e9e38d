"""Information-set MCTS against OpenSpiel's C++, in CPU time: python benchmarks/ismcts.py"""

import time

import pyspiel
from timing import create_openspiel_state, measure_rate, pin_to_one_core, print_comparison

import arena

DEAL = (2, 5)


def benchmark_leduc(simulations):
    game, agent = arena.make_game("leduc"), arena.make_agent("ismcts", simulations=simulations)
    state = game.initial()
    for card in DEAL:
        state = game.play(state, card)
    baseline_state = create_openspiel_state("leduc_poker", DEAL)
    bot = pyspiel.ISMCTSBot(1, pyspiel.RandomRolloutEvaluator(1, 1), 2.0, simulations)
    seeds = iter(range(2**62))

    def run_search():
        agent.decide(game, state, next(seeds))
        return simulations

    def run_baseline_search():
        bot.step(baseline_state)
        return simulations

    rates = [measure_rate(each, clock=time.process_time) for each in (run_search, run_baseline_search)]
    print_comparison(f"Leduc ISMCTS, {simulations:,} simulations a move", *rates, "sims/s")


if __name__ == "__main__":
    pin_to_one_core()
    for simulation_count in (1000, 250_000):
        benchmark_leduc(simulation_count)
