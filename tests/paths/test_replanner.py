import math
import pickle
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

import arena
from arena.paths import Graph, Grid, Replanner, find_path

SEED_COUNT = 2
COST_CHOICES = {
    "tied": [0, 1, 1, 1],
    "inexact": [math.inf, 0.1, 0.2, 0.3, 0.7],
    "below_the_initial_minimum": [0, 0.01, 0.5, 1, 9],
    "wide_range": [0, 1e-9, 1, 1e9, 1e18],
}


def compute_path_cost(grid, path):
    nodes = map(grid.get_node, path)
    return sum(dict(grid.iterate_edges(node, -1, -1))[child] for node, child in pairwise(nodes))


@pytest.mark.parametrize("choices", COST_CHOICES.values(), ids=COST_CHOICES)
@pytest.mark.parametrize(
    ("connectivity", "cut_corners"), [(4, False), (8, False), (8, True), (16, False), (16, True)]
)
def test_costs_equal_dijkstra_after_random_changes(connectivity, cut_corners, choices):
    for seed in range(SEED_COUNT):
        rng = np.random.default_rng(seed)
        costs = np.ones(rng.permutation([rng.integers(1, 12), rng.integers(1, 40)]))
        water = rng.random(costs.shape) < 0.1 * (seed % 2)
        points = list(np.ndindex(costs.T.shape))
        start, goal = (points[index] for index in rng.integers(len(points), size=2))
        planner = Replanner(Grid(costs, connectivity, cut_corners, water), start, goal)
        for _ in range(25):
            indices = rng.integers(len(points), size=rng.choice([1, 3, 30]))
            changes = {points[index]: rng.choice(choices) for index in indices}
            planner.update_costs(changes)
            for point, cost in changes.items():
                costs.T[point] = cost
            grid, route = Grid(costs, connectivity, cut_corners, water), planner.find_path()
            if grid.open.T[start] and grid.open.T[goal]:
                assert route.cost == pytest.approx(find_path(grid, start, goal, "dijkstra").cost, rel=1e-9)
            else:
                assert (route.path, route.cost) == ([], math.inf)
            if route:
                assert (route.path[0], route.path[-1]) == (start, goal)
                assert route.cost == pytest.approx(compute_path_cost(grid, route.path))
            next_start = rng.choice([*route.path[1:3], points[rng.integers(len(points))]])
            if grid.open.T[tuple(next_start)]:
                start = tuple(next_start)
                planner.move_start(start)


def test_nodes_counts_only_the_expansions_of_one_repair():
    planner = Replanner(np.ones((60, 60)), (0, 30), (59, 30))
    assert [planner.find_path().nodes, planner.find_path().nodes] == [60, 0]
    planner.update_costs({(0, 0): 0})
    planner.move_start((1, 30))
    assert planner.find_path().nodes == 0
    planner.update_costs({(2, 30): 0})
    assert 0 < planner.find_path().nodes < 150


def test_the_path_returns_when_a_blocked_goal_reopens_and_the_grid_is_not_modified():
    grid = Grid(np.ones((1, 3)))
    planner = Replanner(grid, (0, 0), (2, 0))
    planner.update_costs({(2, 0): False})
    assert not planner.find_path()
    assert find_path(grid, (0, 0), (2, 0)).cost == 2
    planner.update_costs({(2, 0): 5})
    assert planner.find_path().cost == 6


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({(1, 0): 9, (3, 0): 1}, "off the map"),
        ({(1, 0): 9, (2, 0): -1}, r"\(2, 0\).*not -1"),
        ({(1, 0): math.nan}, "not nan"),
        ({(1, 0): "2"}, "not '2'"),
        ([(1, 0)], "must be a mapping"),
    ],
)
def test_an_invalid_update_changes_no_cost(changes, message):
    planner = Replanner(np.ones((1, 3)), (0, 0), (2, 0))
    with pytest.raises(arena.InputError, match=message):
        planner.update_costs(changes)
    assert planner.find_path().cost == 2


def test_a_pickled_planner_keeps_its_costs_and_its_start():
    planner = Replanner(np.ones((1, 4)), (0, 0), (3, 0))
    planner.update_costs({(2, 0): 7})
    planner.move_start((1, 0))
    assert pickle.loads(pickle.dumps(planner)).find_path().cost == 8


def test_the_start_cannot_move_into_a_wall():
    with pytest.raises(arena.InputError, match="in a wall"):
        Replanner([[1, 0, 1]], (0, 0), (2, 0)).move_start((1, 0))


@pytest.mark.parametrize("space", [Graph([(0, 1, 1)]), nx.path_graph(3), lambda state: []])
def test_non_grid_space_error_names_its_type(space):
    with pytest.raises(arena.InputError, match=f"expected a Grid or .*, not {type(space).__name__}"):
        Replanner(space, 0, 1)
