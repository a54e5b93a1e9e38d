"""The maps of the pursuit: built in, or read from GeoJSON."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from arena.core.drawing import Point
from arena.errors import InputError, make_unknown_name_error
from arena.utils.file_snapshot import is_file

from .collisions import is_blocked
from .state import UNIT, FixedPoint

if TYPE_CHECKING:
    from arena.paths import PolygonSpace

MAX_WALL_COUNT = 5000
MAX_EXTENT = 1_000_000
"""The greatest width or height of a map, at which a cross product of fixed-point vectors fits in 64 bits."""

type Ring = Sequence[Point]


def _create_rectangle(left: float, bottom: float, right: float, top: float) -> Ring:
    return (left, bottom), (right, bottom), (right, top), (left, top)


_BOUNDARY = _create_rectangle(0, 0, 100, 60)
_CENTRE = (50, 30)
_OBSTACLES_BY_MAP: dict[str, list[Ring]] = {
    "open": [],
    "pillars": [
        _create_rectangle(21, 13, 29, 21),
        _create_rectangle(71, 39, 79, 47),
        [(28, 37), (34, 43), (28, 49), (22, 43)],
        [(66, 13), (79, 15), (71, 24)],
    ],
    "walls": [
        _create_rectangle(24, 14, 25, 46),
        _create_rectangle(75, 14, 76, 46),
        _create_rectangle(39, 17, 61, 18),
        _create_rectangle(39, 42, 61, 43),
    ],
}


class Map:
    """A connected region in which the movers play.

    Args:
        boundary: The vertices of its outline.
        obstacles: The vertices of each hole.
        interior_point: Any point inside `boundary` and outside the `obstacles`.

    Raises:
        InputError: The region has more than `MAX_WALL_COUNT` edges, is larger than `MAX_EXTENT`, or has
            no interior in fixed-point coordinates.
    """

    def __init__(self, boundary: Ring, obstacles: Iterable[Ring], interior_point: Point) -> None:
        self.boundary, self.obstacles = list(boundary), [list(ring) for ring in obstacles]
        self.interior_point = _to_fixed_point(interior_point)
        rings = [[_to_fixed_point(point) for point in ring] for ring in (self.boundary, *self.obstacles)]
        x_values, y_values = zip(*rings[0], strict=True)
        self.left, self.bottom = min(x_values), min(y_values)
        self.width, self.height = max(x_values) - self.left, max(y_values) - self.bottom
        self.diagonal = math.isqrt(self.width**2 + self.height**2)
        edges = [sorted((ring[index - 1], point)) for ring in rings for index, point in enumerate(ring)]
        if len(edges) > MAX_WALL_COUNT:
            raise InputError(f"the map has {len(edges):,} edges, and the limit is {MAX_WALL_COUNT:,}")
        if max(self.width, self.height) > MAX_EXTENT * UNIT:
            raise InputError(f"the map's width and height must be at most {MAX_EXTENT:,}")
        self.walls = np.array(edges, np.int64).reshape(-1, 4)
        self.walls.setflags(write=False)
        if is_blocked(self.walls, self.interior_point, self.interior_point):
            raise InputError(
                f"the map is narrower than the precision of positions, which is {1 / UNIT}; "
                "project longitudes and latitudes to metres"
            )

    @cached_property
    def space(self) -> PolygonSpace:
        """The same region, for path search. It needs the extra ``geometry``."""
        from arena.paths import PolygonSpace

        return PolygonSpace(self.boundary, self.obstacles)


def _to_fixed_point(point: Point) -> FixedPoint:
    return round(point[0] * UNIT), round(point[1] * UNIT)


def load_map(name: str) -> Map:
    """Return the built-in map `name`, or the largest connected region of the GeoJSON file `name`."""
    if name in _OBSTACLES_BY_MAP:
        return Map(_BOUNDARY, _OBSTACLES_BY_MAP[name], _CENTRE)
    if name.isalnum() and not is_file(name):
        raise make_unknown_name_error("map", name, _OBSTACLES_BY_MAP)
    from arena.paths import load_space

    free_space = load_space(name).free_space
    region = max(getattr(free_space, "geoms", [free_space]), key=lambda polygon: polygon.area)
    boundary, *obstacles = (ring.coords[:-1] for ring in (region.exterior, *region.interiors))
    return Map(boundary, obstacles, region.representative_point().coords[0])
