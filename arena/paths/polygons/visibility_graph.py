"""Shortest paths on the reduced visibility graph, whose edges are the bitangents between corners."""

from itertools import product

import numpy as np
import shapely
from numpy.typing import NDArray

from ...compiler.kernel import bind_kernel
from ...errors import InputError
from ..graph import EndpointGraph
from ..route import Route
from .corners import Corners, scan_corners
from .parsing import Position, Region

MAX_BITANGENTS = 5_000_000


class VisibilityGraph:
    """The graph of a free space. Its nodes are the corners, then a query's start and goal."""

    def __init__(self, free_space: Region, tolerance: float, rounding_error: float) -> None:
        self._free_space, self._outline, self._tolerance = free_space, free_space.boundary, tolerance
        self._rounding_error = rounding_error
        shapely.prepare(self._outline)
        self._corners = Corners(free_space, tolerance, rounding_error)
        self._scan_corners = bind_kernel(scan_corners, self._corners, 0.0, 0.0, 0.0, 0.0, 0, compiled=True)
        self._visible = np.asarray(self._corners.visible)
        self._positions = np.append(self._corners.positions @ np.array([1, 1j]), [0, 0])
        corners, others = self._find_bitangents()
        lengths = np.abs(self._positions[corners] - self._positions[others])
        self._graph = EndpointGraph(
            len(self._corners.positions), np.r_[corners, others], np.r_[others, corners], np.tile(lengths, 2)
        )

    def _find_bitangents(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return the two corners of every bitangent."""
        neighbours, bitangent_count = [], 0
        for corner, (x, y) in enumerate(self._corners.probes):
            neighbours.append(self._find_tangents(corner, (x, y), corner))
            bitangent_count += len(neighbours[-1])
            if bitangent_count > MAX_BITANGENTS:
                raise InputError(
                    f"the visibility graph has more than {MAX_BITANGENTS:,} edges; use fewer obstacles"
                )
        corners = np.repeat(np.arange(len(neighbours)), [len(each) for each in neighbours])
        return corners, np.concatenate([np.zeros(0, np.int64), *neighbours])

    def search(self, start: Position, goal: Position, method: int, explored: bool) -> Route[Position]:
        """Run the best-first `method` between two points of the free space."""
        graph, positions = self._graph, self._positions
        positions[graph.start], positions[graph.goal] = complex(*start), complex(*goal)
        start_probes, goal_probes = self._find_probes(start), self._find_probes(goal)
        from_start = np.concatenate([self._find_tangents(graph.start, probe) for probe in start_probes])
        to_goal = np.concatenate([self._find_tangents(graph.goal, probe) for probe in goal_probes])
        direct_segments = shapely.linestrings(list(product(start_probes, goal_probes)))
        if not np.all(shapely.dwithin(self._outline, direct_segments, self._rounding_error)):
            to_goal = np.append(to_goal, graph.start)
        graph.estimates[:] = np.abs(positions - positions[graph.goal])
        graph.connect_start(from_start, np.abs(positions[from_start] - positions[graph.start]))
        graph.connect_goal(to_goal, graph.estimates[to_goal])
        searcher = graph.get_searcher()
        result = searcher.search(graph.start, graph.goal, method)
        expanded = self._get_points(searcher.find_expanded_nodes()) if explored else None
        return Route(
            self._get_points(result.path), result.cost, result.expanded_count, expanded, result.stored_count
        )

    def _find_probes(self, position: Position) -> list[Position]:
        """Return `position`, or if it lies on the outline, a point in each adjacent part of the interior."""
        point = shapely.points(*position)
        if not shapely.dwithin(self._outline, point, self._tolerance):
            return [position]
        neighbourhood = self._free_space.intersection(point.buffer(2 * self._tolerance, cap_style="square"))
        probes = shapely.get_coordinates(shapely.point_on_surface(shapely.get_parts(neighbourhood)))
        return [(x, y) for x, y in probes]

    def _find_tangents(self, node: int, probe: Position, source: int = -1) -> NDArray[np.int64]:
        """Return the corners that `scan_corners` finds from `node`."""
        position = self._positions[node]
        return self._visible[: self._scan_corners(position.real, position.imag, *probe, source)].copy()

    def _get_points(self, nodes: NDArray[np.int64]) -> list[Position]:
        return [(position.real, position.imag) for position in self._positions[nodes].tolist()]
