import math
from itertools import islice, pairwise

import numpy as np
import pytest

import arena
from arena.paths import Grid, distance_field, find_path, iterate_path
from arena.paths.best_first import Searcher


@pytest.mark.parametrize("max_cost", [1, 9])
@pytest.mark.parametrize(("connectivity", "cut_corners"), [(4, False), (8, False), (8, True), (16, False)])
def test_paths_are_legal_and_near_optimal_on_two_levels_of_abstraction(connectivity, cut_corners, max_cost):
    rng = np.random.default_rng(0)
    costs = rng.integers(1, max_cost + 1, (30, 280)) * (rng.random((30, 280)) > 0.25)
    costs[14:17, :3] = 1
    grid, start = Grid(costs, connectivity, cut_corners), (1, 15)
    optimal_costs, ratios = distance_field(grid, start), []
    for y, x in rng.choice(np.argwhere(grid.open), 8).tolist():
        route = find_path(grid, start, (x, y), "pra")
        assert route.path == list(iterate_path(grid, start, (x, y)))
        assert bool(route) == (optimal_costs[y, x] < math.inf)
        if route:
            edges = pairwise(map(grid.get_node, route.path))
            assert (route.path[0], route.path[-1]) == (start, (x, y))
            assert route.cost == pytest.approx(sum(dict(grid.iterate_edges(a, -1, -1))[b] for a, b in edges))
            ratios.append(route.cost / optimal_costs[y, x])
    assert 1 - 1e-9 < np.mean(ratios) < 1.05


def test_the_first_step_does_not_refine_the_rest(monkeypatch):
    grid, searched_goals, search = Grid(np.ones((1, 2000))), [], Searcher.search

    def record_search(searcher, start, goal, method):
        if searcher is grid.get_searcher():
            searched_goals.append(goal)
        return search(searcher, start, goal, method)

    monkeypatch.setattr(Searcher, "search", record_search)
    assert list(islice(iterate_path(grid, (0, 0), (1999, 0)), 2)) == [(0, 0), (1, 0)]
    assert len(searched_goals) == 1
    assert searched_goals[0] < 40


def test_interleaved_iterators_are_independent():
    grid = Grid(np.ones((1, 300)))
    pairs = zip(iterate_path(grid, (0, 0), (299, 0)), iterate_path(grid, (299, 0), (0, 0)), strict=True)
    assert list(pairs) == [((x, 0), (299 - x, 0)) for x in range(300)]


def test_regions_of_one_sector_are_disconnected():
    route = find_path([[1, 0, 1]], (0, 0), (2, 0), "pra")
    assert (route.path, route.cost, list(iterate_path([[1, 0, 1]], (0, 0), (2, 0)))) == ([], math.inf, [])


def test_explored_contains_the_path():
    route = find_path(np.ones((40, 90)), (0, 0), (89, 39), "pra", explored=True)
    assert set(route.path) <= set(route.explored)


def test_invalid_input_is_refused_before_iteration():
    with pytest.raises(arena.InputError, match="no water"):
        iterate_path(Grid([[1, 1]], water=[[False, True]]), (0, 0), (1, 0))
    with pytest.raises(arena.InputError, match="in a wall"):
        iterate_path([[1, 0]], (0, 0), (1, 0))
