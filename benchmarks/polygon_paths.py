"""Paths among polygons against extremitypathfinder: python benchmarks/polygon_paths.py [OBSTACLE_COUNT ...]

The default counts are 50 and 500. Times are CPU times, and exclude compilation.
"""

import math
import sys
from time import process_time

import numpy as np
import shapely
from extremitypathfinder import PolygonEnvironment
from timing import measure_rate, pin_to_one_core, print_comparison

from arena.paths import PolygonSpace, find_path

QUERY_COUNT = 100


def generate_scene(obstacle_count, rng):
    """Return a square boundary, and obstacles of 3 to 6 vertices in random cells of a unit lattice."""
    side = math.ceil(math.sqrt(1.5 * obstacle_count))
    obstacles = []
    for cell in rng.choice(side * side, obstacle_count, replace=False):
        vertex_count = rng.integers(3, 7)
        turns = rng.random() + (np.arange(vertex_count) + rng.uniform(0, 0.4, vertex_count)) / vertex_count
        offsets = rng.uniform(0.2, 0.48, vertex_count) * np.exp(2j * np.pi * turns)
        obstacles.append(np.column_stack([offsets.real, offsets.imag]) + divmod(cell, side) + 0.5)
    return [(0, 0), (side, 0), (side, side), (0, side)], obstacles


def sample_queries(region, rng):
    points = rng.uniform(0, region.bounds[2], (10 * QUERY_COUNT, 2))
    points = list(map(tuple, points[shapely.contains_xy(region, points)].tolist()))
    return list(zip(points[:QUERY_COUNT], points[-QUERY_COUNT:], strict=True))


def prepare_arena(boundary, obstacles):
    space = PolygonSpace(boundary, obstacles)
    return lambda start, goal: find_path(space, start, goal).cost


def prepare_baseline(boundary, obstacles):
    environment = PolygonEnvironment(boundary, obstacles)
    return lambda start, goal: environment.find_shortest_path(start, goal)[1]


def measure_library(prepare, scene, queries):
    """Return the seconds until the first answer, the queries per second, and the path lengths."""
    start_time = process_time()
    compute_length = prepare(*scene)
    compute_length(*queries[0])
    preparation_seconds, lengths = process_time() - start_time, []

    def run_queries():
        lengths[:] = [compute_length(start, goal) for start, goal in queries]
        return len(queries)

    return preparation_seconds, measure_rate(run_queries, clock=process_time), np.array(lengths)


def benchmark_scene(obstacle_count):
    rng = np.random.default_rng(obstacle_count)
    scene = generate_scene(obstacle_count, rng)
    queries = sample_queries(PolygonSpace(*scene).free_space, rng)
    seconds, rate, lengths = measure_library(prepare_arena, scene, queries)
    baseline_seconds, baseline_rate, baseline_lengths = measure_library(prepare_baseline, scene, queries)
    print_comparison(f"{obstacle_count} obstacles", rate, baseline_rate, "queries/s")
    equal_count = np.isclose(lengths, baseline_lengths, rtol=1e-9, atol=0).sum()
    print(f"  equal lengths: {equal_count} of {len(queries)}")
    print(f"  preparation: {seconds:.3f} s against {baseline_seconds:.3f} s", flush=True)


if __name__ == "__main__":
    pin_to_one_core()
    warm_up_scene = generate_scene(5, np.random.default_rng(0))
    for prepare in (prepare_arena, prepare_baseline):
        prepare(*warm_up_scene)((0.01, 0.01), (2.99, 2.98))
    for obstacle_count in map(int, sys.argv[1:] or (50, 500)):
        benchmark_scene(obstacle_count)
