"""A region of the plane with polygon obstacles."""

from collections.abc import Iterable
from functools import cached_property
from itertools import groupby
from math import dist
from numbers import Real
from typing import cast

import numpy as np
import shapely
from shapely import Polygon

from ...errors import InputError, make_unknown_name_error
from ..best_first import BEST_FIRST_METHODS, PreprocessingCache
from ..route import Route, SearchOptions
from .navmesh import NavigationMesh
from .outline import RADIUS_TOLERANCE, erode_region
from .overlay import compute_grid_size, fill_holes, subtract_regions
from .parsing import (
    MAX_COORDINATE,
    Position,
    Region,
    RegionLike,
    check_vertex_count,
    count_vertices,
    format_position,
    parse_position,
    parse_region,
)
from .visibility_graph import VisibilityGraph

POLYGON_METHODS = (*BEST_FIRST_METHODS, "navmesh")


class PolygonSpace(PreprocessingCache):
    """A region of the plane in which a disc moves among polygon obstacles.

    A polygon is a list or array of ``(x, y)`` vertices, in either winding and closed or not, or a Shapely
    polygon or multi-polygon.

    Args:
        boundary: The polygon that the mover stays in.
        obstacles: The polygons that it stays out of. They may overlap, and cross the boundary.
        radius: The radius of the mover.

    Attributes:
        boundary: The boundary, as a Shapely geometry.
        obstacles: The obstacles, as Shapely polygons: one for each part of a multi-polygon.
        radius: The radius of the mover.
        free_space: The Shapely geometry in which the mover's centre may be.
        rounding_error: A bound on the floating-point error of a computed coordinate.
        tolerance: The distance within which a point counts as lying on an edge.

    Raises:
        InputError: A polygon is invalid, `radius` is negative, no free space remains, or the space has
            more than 50,000 vertices, those of rounded corners included.
    """

    def __init__(
        self, boundary: RegionLike, obstacles: Iterable[RegionLike] | Region = (), radius: float = 0.0
    ) -> None:
        if not isinstance(cast(object, radius), Real) or not 0 <= radius <= MAX_COORDINATE:
            raise InputError(f"radius must be a number from 0 to {MAX_COORDINATE:g}, not {radius!r}")
        self.radius = float(radius)
        self.boundary = parse_region(boundary, "the boundary")
        self._regions = _parse_obstacles(obstacles, count_vertices(self.boundary))
        self.obstacles: list[Polygon] = [part for each in self._regions for part in shapely.get_parts(each)]
        bounds = np.array(self.boundary.bounds)
        grid_size = compute_grid_size([self.boundary, *self.obstacles])
        self.rounding_error = 2 * grid_size
        self.tolerance = max(1e-9 * float((bounds[2:] - bounds[:2]).max()), 1000 * self.rounding_error)
        self.free_space = subtract_regions(self.boundary, self.obstacles, grid_size)
        if self.free_space.is_empty:
            raise InputError("the obstacles cover the whole boundary, so there is no free space")
        if self.radius:
            self.free_space = erode_region(self.free_space, self.radius, grid_size)
            if self.free_space.is_empty:
                raise InputError(f"a mover of radius {self.radius:g} fits nowhere in the space")
        shapely.prepare(self.free_space)

    def find_route(self, start: object, goal: object, options: SearchOptions[Position]) -> Route[Position]:
        """Answer `find_path`. The first query builds the graph or the mesh, and later ones reuse it.

        Args:
            start: An ``(x, y)`` point of the free space.
            goal: Another such point.
            options: The method, which is one of `POLYGON_METHODS`, and whether to list expanded points.

        Returns:
            The route, whose path is `start`, the points at which it turns, and `goal`.

        Raises:
            InputError: `start` or `goal` is not in the free space, or an option is not supported.
        """
        if options.method not in POLYGON_METHODS:
            raise make_unknown_name_error("method for a polygon space", options.method, POLYGON_METHODS)
        if options.heuristic is not None:
            raise InputError("heuristic applies to graphs only; a polygon space uses the Euclidean distance")
        start, goal = parse_position(start), parse_position(goal)
        free_start, free_goal = self.locate_point(start), self.locate_point(goal)
        if start == goal:
            return Route([start], 0.0, 1, [start] if options.explored else None, 1)
        route = self._search(free_start, free_goal, options)
        if route:
            route.path = [position for position, _ in groupby([start, *route.path, goal])]
            route.cost += dist(start, free_start) + dist(free_goal, goal)
        return route

    def _search(self, start: Position, goal: Position, options: SearchOptions[Position]) -> Route[Position]:
        if options.method == "navmesh":
            return self.get_navigation_mesh().find_route(start, goal, options.explored)
        graph = self.get_or_create(PolygonSpace._build_visibility_graph)
        return graph.search(start, goal, BEST_FIRST_METHODS[options.method], options.explored)

    def get_navigation_mesh(self) -> NavigationMesh:
        """Return the navigation mesh of `free_space`, which is built on first use."""
        return self.get_or_create(PolygonSpace._build_navigation_mesh)

    def _build_navigation_mesh(self) -> NavigationMesh:
        return NavigationMesh(self.free_space)

    def _build_visibility_graph(self) -> VisibilityGraph:
        return VisibilityGraph(self.free_space, self.tolerance, self.rounding_error)

    def line_of_sight(self, start: object, end: object) -> bool:
        """Test the line segment between two points.

        Args:
            start: An ``(x, y)`` point of the free space.
            end: Another such point.

        Returns:
            Whether the segment stays in the free space. It may touch an edge or a vertex.

        Raises:
            InputError: `start` or `end` is not in the free space.
        """
        return self._padded_free_space.covers(
            shapely.LineString([self.locate_point(start), self.locate_point(end)])
        )

    def locate_point(self, point: object) -> Position:
        """Check that the mover fits at `point`.

        Args:
            point: An ``(x, y)`` pair or a Shapely point.

        Returns:
            `point`, or the nearest point of `free_space` if only the approximation of a rounded corner
            excludes it.

        Raises:
            InputError: `point` is outside the boundary, in an obstacle, or nearer to either than the radius.
        """
        position = parse_position(point)
        if shapely.intersects_xy(self.free_space, *position):
            return position
        centre = shapely.Point(position)
        shortest_line = shapely.shortest_line(centre, self.free_space)
        if shortest_line.length <= self.tolerance:
            return position
        self._check_clearance(centre)
        if shortest_line.length > RADIUS_TOLERANCE * self.radius + self.tolerance:
            raise InputError(
                f"{format_position(position)} is in a gap too narrow for the radius {self.radius:g}"
            )
        return parse_position(shortest_line.coords[1])

    def _check_clearance(self, centre: shapely.Point) -> None:
        label = format_position(centre.coords[0])
        if not self.boundary.intersects(centre):
            location = "inside a hole of" if fill_holes(self.boundary).contains(centre) else "outside"
            raise InputError(f"{label} is {location} the boundary")
        distances = shapely.distance([*self._regions, self.boundary.boundary], centre)
        nearest = int(distances.argmin())
        name = f"obstacle {nearest}" if nearest < len(self._regions) else "the boundary"
        if distances[nearest] == 0 and nearest < len(self._regions):
            raise InputError(f"{label} is inside {name}")
        if distances[nearest] < self.radius - self.tolerance:
            raise InputError(
                f"{label} is {distances[nearest]:.6g} from {name}, less than the radius {self.radius:g}"
            )

    @cached_property
    def _padded_free_space(self) -> Region:
        padded = self.free_space.buffer(2 * self.tolerance, quad_segs=2)
        shapely.prepare(padded)
        return padded


def _parse_obstacles(obstacles: Iterable[RegionLike] | Region, vertex_count: int) -> list[Region]:
    if isinstance(obstacles, shapely.Geometry):
        obstacles = [obstacles]
    if not isinstance(obstacles, Iterable):
        raise InputError(f"obstacles must be a list of polygons, not {obstacles!r}")
    regions = []
    for index, obstacle in enumerate(obstacles):
        regions.append(parse_region(obstacle, f"obstacle {index}"))
        vertex_count += count_vertices(regions[-1])
        check_vertex_count(vertex_count, f"the space, up to obstacle {index},")
    return regions
