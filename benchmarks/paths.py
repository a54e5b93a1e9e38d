"""Pathfinding against w9-pathfinding's C++ A*: python benchmarks/paths.py [STRIDE]

ARENA_REFERENCE_DATA names the directory of Moving AI maps, and `generated_maps.py` adds further kinds.
Every STRIDE-th scenario is run (default 1).
"""

import math
import sys
from functools import partial
from time import perf_counter

import numpy as np
from generated_maps import generate_maps, generate_scenarios
from timing import compare_workloads, get_reference_path, pin_to_one_core
from w9_pathfinding import envs, pf

from arena.paths import Grid, find_path, load_grid, load_scenarios

GENERATED_SCENARIO_COUNT = 800


def create_workload(search, scenarios):
    def run_queries():
        for start, goal, _ in scenarios:
            search(start, goal)
        return len(scenarios)

    return run_queries


def benchmark_map(name, grid, scenarios):
    baseline_grid = envs.Grid(
        np.where(grid.open, 1.0, -1.0).tolist(),
        diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    find_baseline_path = pf.AStar(baseline_grid).find_path
    for start, goal, length in scenarios:
        assert math.isclose(
            baseline_grid.calculate_cost(find_baseline_path(start, goal)), length, rel_tol=1e-5
        )
    nodes = {}
    for method in ("astar", "jps", "hpa", "dijkstra"):
        # Compile on another grid, so that the preprocessing time excludes compilation.
        find_path(load_grid(get_reference_path("movingai/arena.map")), (1, 11), (1, 12), method)
        start_time = perf_counter()
        find_path(grid, scenarios[0].start, scenarios[0].start, method)
        preprocess_seconds = perf_counter() - start_time
        measurements = [
            (route.cost / scenario.length, route.nodes)
            for scenario in scenarios
            for route in [find_path(grid, *scenario[:2], method)]
        ]
        ratios, counts = np.array(measurements).T
        nodes[method] = counts.mean()
        if method == "hpa":
            node_ratio = nodes["hpa"] / nodes["astar"]
            print(
                f"{name} hpa ({preprocess_seconds:.2f} s preprocessing): "
                f"{ratios.mean() - 1:.2%} longer, {node_ratio:.1%} of A*'s nodes"
            )
        else:
            assert np.allclose(ratios, 1, rtol=1e-5)
        if method in ("astar", "jps"):
            compare_workloads(
                f"{name} {method} ({preprocess_seconds:.3f} s preprocessing)",
                create_workload(partial(find_path, grid, method=method), scenarios),
                create_workload(find_baseline_path, scenarios),
                "paths/s",
                repeats=3,
            )


if __name__ == "__main__":
    pin_to_one_core()
    stride = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    for file in sorted(get_reference_path("movingai").glob("*.map")):
        grid = load_grid(file)
        benchmark_map(file.stem, grid, load_scenarios(f"{file}.scen", grid)[::stride])
    for name, is_open in generate_maps():
        grid = Grid(is_open)
        benchmark_map(name, grid, generate_scenarios(grid, GENERATED_SCENARIO_COUNT // stride))
