"""D* Lite and PRA* against Arena's A*: python benchmarks/replanning.py [CROSSING_COUNT]

ARENA_REFERENCE_DATA names the directory of Moving AI maps. All times are CPU times.
"""

import math
import sys
import tempfile
from itertools import islice
from time import process_time

import numpy as np
from timing import get_reference_path, measure_rate, pin_to_one_core

import arena
from arena.paths import Grid, Replanner, find_path, iterate_path, load_grid, load_scenarios
from arena.paths.mutable_grid import MutableGrid

SIGHT_RADIUS = 1
"""The eight adjacent cells are visible, as in Koenig and Likhachev's experiments."""
PRA_SCENARIO_STRIDE = 8


def cross_unknown_map(grid, start, goal):
    """Walk to `goal`, assuming that unseen cells are open.

    Returns:
        The expansions of D* Lite, of A* from the current position, and of A* from the goal.
    """
    known_grid = MutableGrid(Grid(np.ones(grid.open.shape)))
    planner, position, path = Replanner(known_grid, start, goal), start, None
    counts = np.zeros(3, int)
    while position != goal:
        left, top = (max(coordinate - SIGHT_RADIUS, 0) for coordinate in position)
        window = np.s_[top : position[1] + SIGHT_RADIUS + 1, left : position[0] + SIGHT_RADIUS + 1]
        walls = {(left + x, top + y): 0 for y, x in np.argwhere(known_grid.open[window] & ~grid.open[window])}
        if walls or path is None:
            known_grid.set_costs(walls)
            planner.update_costs(walls)
            planner.move_start(position)
            route, astar_route = planner.find_path(), find_path(known_grid, position, goal)
            assert math.isclose(route.cost, astar_route.cost)
            counts += route.nodes, astar_route.nodes, find_path(known_grid, goal, position).nodes
            path = iter(route.path[1:])
        position = next(path)
    return counts


def benchmark_dstar_lite(name, grid, scenarios, crossing_count):
    """Cross the map in the middle scenario of each of `crossing_count` equal ranges of path length."""
    stride = len(scenarios) // crossing_count
    counts = np.array(
        [cross_unknown_map(grid, *scenario[:2]) for scenario in scenarios[stride // 2 :: stride]]
    )
    dstar_count, forward_count, backward_count = counts.sum(axis=0)
    print(
        f"{name} D* Lite: {dstar_count:,} expansions, {dstar_count / forward_count:.1%} of forward A*'s, "
        f"{dstar_count / backward_count:.1%} of backward A*'s"
    )


def benchmark_pra(name, grid, scenarios):
    start_time = process_time()
    find_path(grid, scenarios[0].start, scenarios[0].start, "pra")
    preprocess_seconds = process_time() - start_time
    excess = np.array(
        [find_path(grid, start, goal, "pra").cost / length - 1 for start, goal, length in scenarios]
    )

    def measure_query_rate(query):
        return measure_rate(
            lambda: len([query(start, goal) for start, goal, _ in scenarios]), 1, process_time
        )

    astar_rate = measure_query_rate(lambda start, goal: find_path(grid, start, goal))
    path_rate = measure_query_rate(lambda start, goal: find_path(grid, start, goal, "pra"))
    step_rate = measure_query_rate(lambda start, goal: list(islice(iterate_path(grid, start, goal), 2)))
    print(
        f"{name} pra ({preprocess_seconds:.2f} s preprocessing): {excess.mean():.1%} longer "
        f"(at most {excess.max():.0%}); first step in {1e6 / step_rate:.0f} us, "
        f"{step_rate / astar_rate:.1f}x; whole path {path_rate / astar_rate:.1f}x"
    )


def benchmark_runners():
    """Play the runner's `detour` and `forage` behaviours against the same ghosts, with limited sight."""
    for ghosts in ("random", "characters:ghosts=pack"):
        for runner in ("characters:runner=forage", "characters:runner=detour"):
            with tempfile.TemporaryDirectory() as directory:
                games = arena.run(
                    "chase:sight=5", [runner, ghosts], rounds=100, workers=1, out=directory, progress=False
                ).games
            rows = games.query("agent == @runner and seat == 0")
            print(f"{runner} against {ghosts}: {rows['outcome'].value_counts().to_dict()}, ", end="")
            print(f"mean score {rows['score'].mean():.0f}")


if __name__ == "__main__":
    pin_to_one_core()
    crossing_count = int(sys.argv[1]) if len(sys.argv) > 1 else 5
    benchmark_runners()
    find_path([[1]], (0, 0), (0, 0), "pra")  # The preprocessing time excludes compilation and imports.
    for file in sorted(get_reference_path("movingai").glob("*.map")):
        grid = load_grid(file)
        scenarios = sorted(load_scenarios(f"{file}.scen", grid), key=lambda scenario: scenario.length)
        benchmark_pra(file.stem, grid, scenarios[::PRA_SCENARIO_STRIDE])
        benchmark_dstar_lite(file.stem, grid, scenarios, crossing_count)
