"""Exact tests of a whole move against walls and points, so that no speed tunnels through either."""

import numpy as np
from numpy.typing import NDArray

from .state import FixedPoint

type Walls = NDArray[np.int64]
"""A row ``(x1, y1, x2, y2)`` for each wall, with ``x1 <= x2``."""


def is_blocked(walls: Walls, start: FixedPoint, end: FixedPoint) -> bool:
    """Whether the segment from `start` to `end` crosses or touches a wall."""
    left, right = min(start[0], end[0]), max(start[0], end[0])
    bottom, top = min(start[1], end[1]), max(start[1], end[1])
    for index in range(len(walls)):
        if walls[index, 0] > right or walls[index, 2] < left:
            continue
        a, b = (int(walls[index, 0]), int(walls[index, 1])), (int(walls[index, 2]), int(walls[index, 3]))
        if (
            min(a[1], b[1]) <= top
            and max(a[1], b[1]) >= bottom
            and _get_side(a, b, start) * _get_side(a, b, end) <= 0
            and _get_side(start, end, a) * _get_side(start, end, b) <= 0
        ):
            return True
    return False


def _get_side(a: FixedPoint, b: FixedPoint, point: FixedPoint) -> int:
    """Return 1 if `point` is left of the line from `a` to `b`, -1 if it is right of it, and otherwise 0."""
    cross_product = (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])
    return max(-1, min(cross_product, 1))


def find_closest_point(start: FixedPoint, end: FixedPoint, target: FixedPoint) -> FixedPoint:
    """Return the point of the segment from `start` to `end` that is closest to `target`, rounded down."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    squared_length = max(dx * dx + dy * dy, 1)
    projection = max(0, min((target[0] - start[0]) * dx + (target[1] - start[1]) * dy, squared_length))
    return start[0] + dx * projection // squared_length, start[1] + dy * projection // squared_length


def get_squared_distance(a: FixedPoint, b: FixedPoint) -> int:
    dx, dy = a[0] - b[0], a[1] - b[1]
    return dx * dx + dy * dy
