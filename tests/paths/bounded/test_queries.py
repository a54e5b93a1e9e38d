import math
import tracemalloc
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

import arena
from arena.paths import ExpansionLimitError, Graph, Grid, MemoryLimitError, find_path

BOUNDED_METHODS = ("idastar", "smastar")


def build_random_graph(seed):
    """Return a graph with zero weights and ties, its goal, and an admissible but inconsistent heuristic."""
    rng = np.random.default_rng(seed)
    size, graph = int(rng.integers(2, 16)), nx.DiGraph()
    graph.add_nodes_from(range(size))
    for start in rng.integers(size, size=4 * size).tolist():
        end = int(np.clip(start + rng.integers(-3, 4), 0, size - 1))
        weight = rng.random() if seed % 2 else int(rng.integers(3))
        graph.add_edge(start, end, weight=weight * (end - start) ** 2)
    distances = nx.shortest_path_length(graph, target=size - 1, weight="weight")
    return graph, size - 1, {node: distances.get(node, 5) * rng.choice([0, 0.5, 1]) for node in graph}


def compute_cost_within(graph, goal, point_count):
    """Return the least cost from 0 over paths of at most `point_count` points, by Bellman-Ford."""
    costs = {0: 0}
    for _ in range(point_count - 1):
        previous = costs.copy()
        for start, end, weight in graph.edges(previous, data="weight"):
            costs[end] = min(costs.get(end, math.inf), previous[start] + weight)
    return costs.get(goal, math.inf)


def check_random_graph(seed, is_implicit):
    graph, goal, heuristic = build_random_graph(seed)
    edges = {node: [(end, weight) for _, end, weight in graph.edges(node, data="weight")] for node in graph}
    space = edges.__getitem__ if is_implicit else Graph.from_networkx(graph)
    optimal_cost = nx.single_source_dijkstra_path_length(graph, 0).get(goal, math.inf)
    for method in ("astar", *BOUNDED_METHODS):
        assert find_path(space, 0, goal, method, heuristic=heuristic).cost == pytest.approx(optimal_cost)
    for max_nodes in range(1, 12, 1 if is_implicit else 5):
        expected_cost = compute_cost_within(graph, goal, max_nodes)
        try:
            route = find_path(space, 0, goal, "smastar", heuristic=heuristic, max_nodes=max_nodes)
        except MemoryLimitError:
            assert expected_cost == math.inf
            continue
        assert route.cost == pytest.approx(expected_cost)
        assert route.memory_limited or route.cost == pytest.approx(optimal_cost)
        assert len(route.path) <= route.peak_nodes <= max_nodes
        assert not route or nx.path_weight(graph, route.path, "weight") == pytest.approx(route.cost)


@pytest.mark.parametrize("is_implicit", [True, False])
def test_costs_on_random_graphs_match_dijkstra_and_bellman_ford(is_implicit):
    for seed in range(120 if is_implicit else 10):
        check_random_graph(seed, is_implicit)


@pytest.mark.parametrize("method", BOUNDED_METHODS)
def test_costs_on_random_grids_match_dijkstra(method):
    for seed in range(30):
        rng = np.random.default_rng(seed)
        costs = (rng.random((9, 12)) > 0.25) * (1 + seed % 2 * 3 * rng.random((9, 12)))
        costs[0, 0] = costs[-1, -1] = 1
        grid = Grid(costs, (4, 8, 16)[seed % 3])
        expected = find_path(grid, (0, 0), (11, 8), "dijkstra")
        max_nodes = 50 if method == "smastar" and expected else 2000
        route = find_path(grid, (0, 0), (11, 8), method, max_nodes=max_nodes, explored=True)
        assert route.cost == pytest.approx(expected.cost)
        assert route.peak_nodes <= max_nodes
        assert set(route.path) <= set(route.explored)
        assert all(math.dist(*step) < 3 for step in pairwise(route.path))


def test_smastar_marks_a_path_that_is_only_the_cheapest_to_fit():
    graph = Graph([("a", "b", 1), ("b", "c", 1), ("c", "d", 1), ("a", "x", 5), ("x", "d", 5)])
    routes = [find_path(graph, "a", "d", "smastar", max_nodes=max_nodes) for max_nodes in (3, 4)]
    assert [(route.cost, route.memory_limited) for route in routes] == [(10, True), (3, False)]
    with pytest.raises(MemoryLimitError, match="no path fits in max_nodes=2"):
        find_path(graph, "a", "d", "smastar", max_nodes=2)


@pytest.mark.parametrize("method", BOUNDED_METHODS)
def test_a_large_grid_stops_at_the_limit_without_a_buffer_for_each_cell(method):
    costs = np.ones((500, 500))
    costs[250, 1:] = 0
    find_path(costs[:2, :2], (0, 0), (1, 1), method)
    grid = Grid(costs)
    tracemalloc.start()
    try:
        with pytest.raises(ExpansionLimitError, match="max_expansions=20,000") as error:
            find_path(grid, (499, 240), (499, 260), method, max_nodes=1000, max_expansions=20_000)
        retained_bytes = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert error.value.nodes == 20_000
    assert retained_bytes < costs.size


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "smastar", "max_nodes": 0}, "max_nodes must be from 1"),
        ({"method": "idastar", "max_expansions": 1.5}, "must be an integer"),
        ({"method": "astar", "max_nodes": 5}, "does not apply to astar"),
    ],
)
def test_an_invalid_limit_names_the_cause(options, message):
    with pytest.raises(arena.InputError, match=message):
        find_path(np.ones((2, 2)), (0, 0), (1, 1), **options)
