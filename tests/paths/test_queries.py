import math
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.paths import (
    METHODS,
    Graph,
    Grid,
    count_shortest_paths,
    distance_field,
    find_path,
)

# Russell and Norvig's map of Romania, and their straight-line distances to Bucharest.
ROADS = """Arad Zerind 75, Arad Sibiu 140, Arad Timisoara 118, Zerind Oradea 71, Oradea Sibiu 151,
Sibiu Fagaras 99, Timisoara Lugoj 111, Lugoj Mehadia 70, Mehadia Drobeta 75, Drobeta Craiova 120,
Craiova Rimnicu 146, Sibiu Rimnicu 80, Craiova Pitesti 138, Rimnicu Pitesti 97, Fagaras Bucharest 211,
Pitesti Bucharest 101"""
STRAIGHT_LINE_DISTANCES = {
    "Arad": 366,
    "Zerind": 374,
    "Sibiu": 253,
    "Timisoara": 329,
    "Oradea": 380,
    "Fagaras": 176,
    "Rimnicu": 193,
}
STRAIGHT_LINE_DISTANCES |= {"Lugoj": 244, "Mehadia": 241, "Drobeta": 242, "Craiova": 160, "Pitesti": 100}


@pytest.mark.parametrize(
    ("method", "cost", "nodes"), [("dijkstra", 418, 13), ("astar", 418, 6), ("greedy", 450, 4)]
)
def test_cost_and_node_count_on_the_romania_map(method, cost, nodes):
    graph = Graph([(a, b, int(km)) for a, b, km in map(str.split, ROADS.split(","))], directed=False)
    route = find_path(graph, "Arad", "Bucharest", method, heuristic=STRAIGHT_LINE_DISTANCES)
    assert (route.cost, route.nodes, route.path[:2]) == (cost, nodes, ["Arad", "Sibiu"])


def test_counts_of_shortest_paths_across_open_grids():
    counts = [
        count_shortest_paths(Grid(np.ones((n, n)), 4), (0, 0), (n - 1, n - 1)) for n in (*range(2, 9), 50)
    ]
    assert counts == [2, 6, 20, 70, 252, 924, 3432, math.comb(98, 49)]


def build_networkx_graph(costs, connectivity):
    graph, open_cells = nx.DiGraph(), {(x, y) for y, x in np.argwhere(costs > 0).tolist()}
    graph.add_nodes_from(open_cells)
    for x, y in open_cells:
        for dx, dy in np.ndindex(3, 3):
            u, v = x + dx - 1, y + dy - 1
            if {(u, v), (x, v), (u, y)} <= open_cells and 0 < abs(u - x) + abs(v - y) <= connectivity // 4:
                graph.add_edge((x, y), (u, v), weight=costs[v, u] * math.hypot(u - x, v - y))
    return graph


@given(
    seed=st.integers(0, 2**32),
    connectivity=st.sampled_from([4, 8]),
    has_terrain_costs=st.booleans(),
    wall_density=st.floats(0, 0.4),
)
def test_every_method_against_networkx(seed, connectivity, has_terrain_costs, wall_density):
    rng = np.random.default_rng(seed)
    shape = rng.permutation([rng.integers(1, 20), rng.integers(1, 70)])
    costs = (rng.random(shape) >= wall_density) * (rng.integers(1, 5, shape) if has_terrain_costs else 2)
    costs[0, 0] = costs[-1, -1] = 2
    grid, graph = Grid(costs, connectivity), build_networkx_graph(costs, connectivity)
    lengths, field = nx.single_source_dijkstra_path_length(graph, (0, 0)), distance_field(grid, (0, 0))
    assert [field[y, x] for x, y in graph] == pytest.approx([lengths.get(point, math.inf) for point in graph])
    points = sorted(graph)
    for goal in [points[-1], *(points[index] for index in rng.integers(len(points), size=5))]:
        assert find_path(graph, (0, 0), goal).cost == pytest.approx(lengths.get(goal, math.inf))
        for method in METHODS:
            if method in ("idastar", "smastar"):
                continue  # These can reach their limits on grids of this size.
            if method == "jps" and (connectivity == 4 or not grid.uniform):
                continue
            route = find_path(grid, (0, 0), goal, method)
            assert bool(route) == (goal in lengths)
            if route:
                assert (route.path[0], route.path[-1]) == ((0, 0), goal)
                assert route.cost == pytest.approx(
                    sum(graph[a][b]["weight"] for a, b in pairwise(route.path))
                )
                assert method not in ("dijkstra", "astar", "jps") or route.cost == pytest.approx(
                    lengths[goal]
                )
                assert method != "bfs" or len(route.path) == 1 + nx.shortest_path_length(graph, (0, 0), goal)


def test_the_position_heuristic_is_admissible():
    graph = Graph([("a", "b", 10), ("a", "c", 1), ("c", "b", 1)], {"a": (0, 0), "b": (1, 0), "c": (0, 90)})
    assert find_path(graph, "a", "b").path == ["a", "c", "b"]
    assert (find_path(graph, "b", "a").path, find_path(graph, "b", "a").cost) == ([], math.inf)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: find_path(np.eye(2), (0, 0), (2, 0)), "off the map"),
        (lambda: find_path(np.eye(2), (-1, -1), (0, 0)), "off the map"),
        (lambda: find_path(np.eye(2), (0, 0), (1, 0)), "in a wall"),
        (lambda: find_path(np.eye(2), (0, 0), (1, 1), "astra"), "did you mean 'astar'"),
        (lambda: find_path(np.eye(2), (0, 0), (1, 1), "dstar"), "use Replanner"),
        (lambda: find_path([[1, 2]], (0, 0), (1, 0), "jps"), "one cost"),
        (lambda: find_path(nx.path_graph(2), 0, 1, "hpa"), "grids only"),
        (lambda: find_path(nx.path_graph(2), 0, 1, "greedy"), "needs cost estimates"),
        (lambda: Grid([[1, -1]]), r"\(1, 0\).*negative"),
        (lambda: Graph([("a", "b", -1)]), "negative"),
    ],
)
def test_invalid_input_names_the_cause(call, message):
    with pytest.raises(arena.InputError, match=message):
        call()
