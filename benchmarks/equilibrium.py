"""CFR and exploitability against OpenSpiel's C++, in CPU time on one core with a warm kernel cache.

OpenSpiel is given the number of iterations that Arena's CFR+ needs, and its checks are not timed. Arena's
time includes building the tree and checking the exploitability every ten iterations.
"""

import statistics
import time
from functools import partial

import pyspiel
from timing import pin_to_one_core

import arena
from arena.equilibrium.cfr import DISCOUNT_RULES, CfrSolver
from arena.equilibrium.sequence_form import SequenceForm
from arena.learning import solve_equilibrium

TOLERANCE = 1e-3
OPENSPIEL_NAMES = {"leduc": "leduc_poker", "liars_dice": "liars_dice"}


def measure_seconds(workload, repeats=1):
    durations = []
    for _ in range(repeats):
        start_time = time.process_time()
        workload()
        durations.append(time.process_time() - start_time)
    return statistics.median(durations)


def print_times(label, seconds, peer_seconds):
    times = f"{seconds * 1000:>10,.3f} against {peer_seconds * 1000:>10,.1f} ms"
    print(f"{label:<50}{times}{peer_seconds / seconds:>9,.0f}x")


def compare_game(name):
    game, peer_game = arena.make_game(name), pyspiel.load_game(OPENSPIEL_NAMES[name])
    iteration_count = solve_equilibrium(game, TOLERANCE, method="cfr+").iterations
    start_time, peer_solver = time.process_time(), pyspiel.CFRPlusSolver(peer_game)
    for _ in range(iteration_count):
        peer_solver.evaluate_and_update_policy()
    peer_seconds, peer_policy = time.process_time() - start_time, peer_solver.average_policy()
    for method in DISCOUNT_RULES:
        seconds = measure_seconds(
            partial(solve_equilibrium, game, TOLERANCE, method=method, progress=False), 5
        )
        print_times(f"{name}, {method} to exploitability {TOLERANCE}", seconds, peer_seconds)

    form = SequenceForm(game)
    solver = CfrSolver(form, DISCOUNT_RULES["cfr+"])
    solver.run_iterations(iteration_count)
    compute = partial(form.compute_exploitability, solver.compute_average_plan())
    compute_peer = partial(pyspiel.exploitability, peer_game, peer_policy)
    print(
        f"After {iteration_count} iterations of CFR+: {compute():.6f}, and {compute_peer():.6f} in OpenSpiel"
    )
    print_times(f"{name}, one exploitability", measure_seconds(compute, 101), measure_seconds(compute_peer))


if __name__ == "__main__":
    pin_to_one_core()
    for game_name in OPENSPIEL_NAMES:
        compare_game(game_name)
