"""Navigation meshes, visibility polygons and guards, in CPU time: python benchmarks/guards.py"""

import math
from time import process_time

import numpy as np
import shapely

from arena.paths import PolygonSpace, compute_coverage, compute_visibility_polygon, find_path, place_guards

QUERY_COUNT = 200


def make_space(obstacle_count, generator):
    """Return a square with one random convex obstacle in each of `obstacle_count` cells."""
    side = math.ceil(math.sqrt(obstacle_count))
    obstacles = [
        shapely.multipoints(10 * np.array(divmod(cell, side)) + generator.uniform(1, 9, (6, 2))).convex_hull
        for cell in generator.permutation(side**2)[:obstacle_count]
    ]
    return PolygonSpace(shapely.box(0, 0, 10 * side, 10 * side), obstacles)


def time_calls(function, arguments):
    """Return the results of `function` for each tuple of `arguments`, and the mean seconds of a call."""
    start_time = process_time()
    results = [function(*each) for each in arguments]
    return results, (process_time() - start_time) / len(arguments)


def benchmark_space(obstacle_count):
    generator = np.random.default_rng(2027)
    space = make_space(obstacle_count, generator)
    points = generator.uniform(0, space.boundary.bounds[2], (10 * QUERY_COUNT, 2))
    pairs = points[shapely.contains_xy(space.free_space, *points.T)][: 2 * QUERY_COUNT].reshape(-1, 2, 2)
    _, build_seconds = time_calls(space.get_navigation_mesh, [()])
    find_path(space, *pairs[0], "navmesh")  # Compiles the search loop.
    routes, query_seconds = time_calls(find_path, [(space, *pair, "navmesh") for pair in pairs])
    shortest_costs = [find_path(space, *pair).cost for pair in pairs]
    excess = np.divide([route.cost for route in routes], shortest_costs) - 1
    _, view_seconds = time_calls(compute_visibility_polygon, [(space, start) for start, _ in pairs])
    (guards,), guard_seconds = time_calls(place_guards, [(space,)])
    print(
        f"{obstacle_count} obstacles: mesh {build_seconds:.2f} s, query {1000 * query_seconds:.2f} ms, "
        f"excess {excess.mean():.1%} (maximum {excess.max():.1%}), "
        f"visibility polygon {1000 * view_seconds:.2f} ms, {len(guards)} guards in {guard_seconds:.1f} s "
        f"with coverage {compute_coverage(space, guards)}"
    )


if __name__ == "__main__":
    for count in (50, 500):
        benchmark_space(count)
