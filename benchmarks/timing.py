"""Timing, reporting and position helpers shared by the benchmarks."""

import os
import random
import statistics
import time
from pathlib import Path

import arena

MIN_SAMPLE_SECONDS = 0.5
"""Shorter workloads are repeated for this long, so that one scheduling delay cannot dominate a sample."""


def pin_to_one_core():
    """Pin this process and its children to one core, if the platform supports CPU affinity."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def sample_rate(workload, clock=time.perf_counter):
    """Return `workload`'s returned count per second."""
    start_time, count = clock(), workload()
    while (seconds := clock() - start_time) < MIN_SAMPLE_SECONDS:
        count += workload()
    return count / seconds


def measure_rate(workload, repeats=3, clock=time.perf_counter):
    """Return the median of `sample_rate`, after one untimed warm-up call."""
    workload()
    return statistics.median(sample_rate(workload, clock) for _ in range(repeats))


def compare_workloads(label, arena_workload, baseline_workload, unit, repeats=9):
    """Sample the two in turn, so that drift in the host's speed affects both, and print the median ratio."""
    arena_workload()
    pairs = [(sample_rate(arena_workload), sample_rate(baseline_workload)) for _ in range(repeats)]
    print_comparison(label, *sorted(pairs, key=lambda rates: rates[0] / rates[1])[repeats // 2], unit)


def print_comparison(label, arena_rate, baseline_rate, unit):
    rates = f"{arena_rate:>14,.0f} against {baseline_rate:>10,.0f} {unit:<8}"
    print(f"{label:<62}{rates}{arena_rate / baseline_rate:>8.2f}x")


def sample_openings(game, count, plies, seed=2027):
    """Return `count` seeded random action sequences, each with the non-terminal state that it reaches."""
    rng, openings = random.Random(seed), []
    while len(openings) < count:
        actions, state = [], game.initial()
        while not game.is_over(state) and (len(actions) < plies or game.player(state) == arena.CHANCE):
            actions.append(rng.choice(list(game.actions(state))))
            state = game.play(state, actions[-1])
        if not game.is_over(state):
            openings.append((actions, state))
    return openings


def create_openspiel_state(name, actions):
    import pyspiel

    state = pyspiel.load_game(name).new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


def get_reference_path(name):
    return Path(os.environ["ARENA_REFERENCE_DATA"], name)
