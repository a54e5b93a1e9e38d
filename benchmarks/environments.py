"""Environments against pgx's and PettingZoo's: python benchmarks/environments.py

Each step produces observations and masks. Actions are random and legal. Arena's move count includes both
the learner's moves and the opponent's.
"""

import random
from time import perf_counter

import gymnasium
import numpy as np
from timing import measure_rate, pin_to_one_core, print_comparison

import arena

BATCH_SIZE, STEP_COUNT = 1024, 200


def measure_vector_env(name, opponent="random"):
    env, rng = gymnasium.make_vec(f"arena/{name}-v0", BATCH_SIZE, opponent=opponent), np.random.default_rng(0)
    # The actions are recorded once and replayed, so that neither side is timed choosing them.
    _, info = env.reset(seed=0)
    recorded_actions, moves = [], 0
    stone_counts, is_done = np.zeros(BATCH_SIZE) + 4 * (name == "Othello"), np.zeros(BATCH_SIZE, bool)
    for _ in range(STEP_COUNT):
        recorded_actions.append(
            (info["action_mask"] * (1 + rng.random(info["action_mask"].shape))).argmax(axis=1)
        )
        observations, _, terminated, _, info = env.step(recorded_actions[-1])
        new_stone_counts = observations.sum(axis=(1, 2, 3))
        moves += (new_stone_counts - stone_counts)[~is_done].sum()
        stone_counts, is_done = new_stone_counts, terminated

    def replay_actions():
        for actions in recorded_actions:
            env.step(actions)
        return moves

    rates = []
    for _ in range(3):
        env.reset(seed=0)
        rates.append(measure_rate_once(replay_actions))
    return np.median(rates)


def measure_rate_once(workload):
    start_time = perf_counter()
    return workload() / (perf_counter() - start_time)


def measure_pgx_env(name):
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(name)
    keys = jax.random.split(jax.random.PRNGKey(0), BATCH_SIZE)
    initial_state, step = jax.jit(jax.vmap(env.init))(keys), jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    recorded_actions, state, rng = [], initial_state, np.random.default_rng(0)
    for _ in range(STEP_COUNT):
        mask = np.asarray(state.legal_action_mask)
        recorded_actions.append(jax.numpy.asarray((mask * (1 + rng.random(mask.shape))).argmax(axis=1)))
        state = step(state, recorded_actions[-1], keys)

    def replay_actions():
        state = initial_state
        for actions in recorded_actions:
            state = step(state, actions, keys)
        state.observation.block_until_ready()
        return BATCH_SIZE * STEP_COUNT

    return measure_rate(replay_actions)


def play_gymnasium_episodes():
    env, moves = gymnasium.make("arena/Connect4-v0"), 0
    env.reset(seed=0)
    for _ in range(3000):
        (observation, info), is_done = env.reset(), False
        while not is_done:
            observation, _, is_done, _, info = env.step(random.choice(info["action_mask"].nonzero()[0]))
        moves += np.count_nonzero(observation)
    return moves


def play_aec_games(env, games=1000):
    steps = 0
    for _ in range(games):
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, _, _ = env.last()
            env.step(None if terminated else random.choice(observation["action_mask"].nonzero()[0]))
            steps += not terminated
    return steps


if __name__ == "__main__":
    from pettingzoo.classic import connect_four_v3

    pin_to_one_core()
    for arena_name, pgx_name in (("Connect4", "connect_four"), ("Othello", "othello")):
        print_comparison(
            f"Vector {arena_name}, batch {BATCH_SIZE}, against pgx",
            measure_vector_env(arena_name),
            measure_pgx_env(pgx_name),
            "moves/s",
        )
    for opponent in ("level=1", "alphabeta:depth=2", "level=5", "mcts:simulations=100"):
        print(f"Vector Connect4 against {opponent}: {measure_vector_env('Connect4', opponent):,.0f} moves/s")
    raw_rate = measure_rate(lambda: play_aec_games(connect_four_v3.raw_env()))
    aec_env = arena.aec_env("connect4")
    print_comparison(
        "Gymnasium Connect Four against PettingZoo's raw env",
        measure_rate(play_gymnasium_episodes),
        raw_rate,
        "moves/s",
    )
    print_comparison(
        "AEC Connect Four against PettingZoo's raw env",
        measure_rate(lambda: play_aec_games(aec_env)),
        raw_rate,
        "moves/s",
    )
