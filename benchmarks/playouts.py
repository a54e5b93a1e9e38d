"""MCTS and random playouts against OpenSpiel's C++ and pgx: python benchmarks/playouts.py"""

from math import inf

import pyspiel
from arena.agents.budget import UNLIMITED, Budget
from arena.agents.rollout import run_rollout
from timing import (
    compare_workloads,
    create_openspiel_state,
    measure_rate,
    pin_to_one_core,
    print_comparison,
    sample_openings,
)

import arena
from arena.compiler.kernel import bind_kernel
from arena.core.rng import get_random_bits

BASELINE_NAMES = {"connect4": "connect_four", "othello": "othello"}


def run_openspiel_mcts(name, state, simulations, rollouts):
    bot = pyspiel.MCTSBot(
        pyspiel.load_game(name),
        pyspiel.RandomRolloutEvaluator(rollouts, 1),
        2.0,
        simulations,
        1000,
        False,
        1,
        False,
    )
    return bot.mcts_search(state).explore_count * rollouts


def benchmark_mcts(name, baseline_name):
    game = arena.make_game(name)
    action_sequences, states = zip(*sample_openings(game, 1, 0), *sample_openings(game, 3, 4), strict=True)
    for count in (1000, 10_000):
        agent = arena.make_agent("mcts", simulations=count, exploration=2.0, proofs=False)
        compare_workloads(
            f"MCTS, {name}, {count:,} simulations",
            lambda a=agent, n=count: n * len([a.decide(game, state) for state in states]),
            lambda n=count: sum(
                run_openspiel_mcts(baseline_name, create_openspiel_state(baseline_name, actions), n, 1)
                for actions in action_sequences
            ),
            "sims/s",
        )


class PlayoutContext:
    def __init__(self, game):
        self.game, self.budget = game, Budget(compiled=True)


def run_playouts(context, state, count):
    context.budget.start(UNLIMITED, inf)
    total = 0
    for index in range(count):
        total += context.game.reward(
            run_rollout(context.game, state, get_random_bits(1, index), context.budget), 0
        )
    return total


def create_pgx_workload(name, batch_size=1024):
    import jax
    import jax.numpy as jnp
    import pgx

    env = pgx.make(name)

    def step(carry):
        states, key = carry
        key, action_key = jax.random.split(key)
        actions = jax.random.categorical(action_key, jnp.where(states.legal_action_mask, 0.0, -jnp.inf))
        return jax.vmap(env.step)(states, actions), key

    @jax.jit
    def play(key):
        states = jax.vmap(env.init)(jax.random.split(key, batch_size))
        return jax.lax.while_loop(lambda carry: ~carry[0].terminated.all(), step, (states, key))[0].terminated

    return lambda: int(play(jax.random.PRNGKey(0)).sum())


def benchmark_playouts(name, baseline_name):
    game = arena.make_game(name)
    kernel = bind_kernel(run_playouts, PlayoutContext(game), game.initial(), 0, compiled=True)
    arena_rate = measure_rate(lambda: (kernel(game.initial(), 100_000), 100_000)[1])
    baseline_rates = {
        "OpenSpiel": measure_rate(
            lambda: run_openspiel_mcts(baseline_name, create_openspiel_state(baseline_name, []), 2, 1000)
        ),
        "pgx": measure_rate(create_pgx_workload(baseline_name)),
    }
    fastest = max(baseline_rates, key=baseline_rates.get)
    print_comparison(
        f"Random playouts, {name}, against {fastest}", arena_rate, baseline_rates[fastest], "games/s"
    )


if __name__ == "__main__":
    pin_to_one_core()
    for name, baseline_name in BASELINE_NAMES.items():
        benchmark_mcts(name, baseline_name)
        benchmark_playouts(name, baseline_name)
