import math

import numpy as np
import pytest

from arena.paths import (
    Grid,
    find_path,
)


def test_knight_steps_and_corner_cutting():
    assert find_path(Grid(np.ones((3, 5)), 16), (0, 0), (4, 2)).cost == pytest.approx(2 * math.sqrt(5))
    assert find_path(Grid([[1, 1, 1], [1, 0, 1]], 16), (0, 0), (2, 1)).cost == 3
    assert find_path(Grid([[1, 4, 1], [1, 1, 1]], 16), (0, 0), (2, 1)).cost == pytest.approx(1 + math.sqrt(2))
    assert not find_path(np.eye(2), (0, 0), (1, 1))
    assert find_path(Grid(np.eye(2), cut_corners=True), (0, 0), (1, 1)).path == [(0, 0), (1, 1)]


def test_line_of_sight():
    cells = np.ones((5, 5))
    cells[2, 2] = 0
    grid = Grid(cells)
    expected = {(4, 4): False, (4, 1): True, (4, 3): False, (0, 4): True, (0, 0): True}
    assert {
        end: grid.line_of_sight((0, 0), end) and grid.line_of_sight(end, (0, 0)) for end in expected
    } == expected
    assert not grid.line_of_sight((1, 2), (2, 1))
