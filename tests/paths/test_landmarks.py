import numpy as np
import pytest

from arena.paths import Grid, distance_field, find_path, jps
from arena.paths.landmarks import Landmarks


@pytest.mark.parametrize("wall_density", [0.1, 0.3, 0.38])
def test_jps_with_landmarks_is_optimal_and_expands_fewer_nodes(wall_density, monkeypatch):
    rng = np.random.default_rng(0)
    costs = 1.5 * (rng.random((40, 50)) >= wall_density)
    queries = rng.choice(np.argwhere(costs)[:, ::-1], (100, 2))
    expected_costs = [distance_field(costs, start)[y, x] for start, (x, y) in queries]
    node_counts = []
    for jump_points_per_landmark in (10**9, 1):
        monkeypatch.setattr(jps, "JUMP_POINTS_PER_LANDMARK", jump_points_per_landmark)
        grid = Grid(costs)
        routes = [find_path(grid, start, goal, "jps") for start, goal in queries]
        assert [route.cost for route in routes] == pytest.approx(expected_costs)
        node_counts.append(sum(route.nodes for route in routes if route))
    assert node_counts[1] < node_counts[0]


def test_landmarks_lie_in_the_largest_component():
    grid = Grid([[1, 1, 1, 1, 0, 1, 0, 1, 1, 0, 1, 0, 1]])
    assert Landmarks(grid, 2).estimate_cost(0, 3) == 3
