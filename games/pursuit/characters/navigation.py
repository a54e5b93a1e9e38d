"""Ray casts and path planning on a map, in the map's units."""

import math
from functools import cached_property, lru_cache

import numpy as np

from arena.paths import Route, find_path

from ..maps import Map
from ..state import UNIT
from .steering import Vector, normalize


class Navigator:
    """Answers the geometric queries of the characters on `map_`. Only planning needs Shapely."""

    def __init__(self, map_: Map) -> None:
        self._map = map_
        x1, y1, x2, y2 = map_.walls.T / UNIT
        self._wall_starts, self._wall_vectors = x1 + 1j * y1, x2 - x1 + 1j * (y2 - y1)

    def cast_ray(self, origin: Vector, direction: Vector) -> float:
        """Return the distance from `origin` to the first wall along the unit vector `direction`."""
        # In the ray's frame, the ray is the positive real axis.
        starts = (self._wall_starts - origin) * direction.conjugate()
        vectors = self._wall_vectors * direction.conjugate()
        with np.errstate(divide="ignore", invalid="ignore"):
            fractions = -starts.imag / vectors.imag
            distances = starts.real + fractions * vectors.real
        return float(
            distances.min(where=(fractions >= 0) & (fractions <= 1) & (distances > 0), initial=math.inf)
        )

    def line_of_sight(self, start: Vector, end: Vector) -> bool:
        """Whether no wall is between `start` and `end`."""
        return self.cast_ray(start, normalize(end - start)) >= abs(end - start)

    def plan_path(self, start: Vector, goal: Vector, clearance: float) -> Route[Vector]:
        """Return the shortest path, with each bend moved up to `clearance` away from its obstacle."""
        route = find_path(self._map.space, self._snap_point(start), self._snap_point(goal))
        points = [complex(*point) for point in route.path]
        path = [start]
        for previous, bend, following in zip(points, points[1:], points[2:], strict=False):
            outward = normalize(normalize(bend - previous) + normalize(bend - following))
            gap_width = self.cast_ray(bend + outward / UNIT, outward)
            path.append(bend + outward * min(clearance, gap_width / 2))
        return Route([*path, goal], route.cost, route.nodes)

    def _snap_point(self, point: Vector) -> tuple[float, float]:
        """Return the nearest point of the space, whose edges differ from the walls by rounding."""
        import shapely

        line = shapely.shortest_line(self._map.space.free_space, shapely.Point(point.real, point.imag))
        x, y = line.coords[0]
        return x, y

    def prepare_planning(self) -> None:
        """Build the visibility graph, which the first search would otherwise build."""
        start, goal = (complex(*self._map.boundary[index]) for index in (0, len(self._map.boundary) // 2))
        self.plan_path(start, goal, clearance=0)

    @cached_property
    def patrol_route(self) -> list[Vector]:
        """The waypoints of a closed route from which the whole map is seen."""
        from arena.paths import find_patrol_route

        path = find_patrol_route(self._map.space).path
        return [complex(*point) for point in path[:-1] or path]


get_navigator = lru_cache(maxsize=4)(Navigator)
"""Return the `Navigator` of a map, which all characters and games on that map share."""
