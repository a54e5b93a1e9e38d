"""The navigation mesh: best-first search selects a corridor of triangles, and the funnel smooths it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import dist, inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..best_first import ASTAR, DIJKSTRA, NO_NODE
from ..graph import EndpointGraph
from ..route import Route
from .funnel import Portal, smooth_path
from .parsing import Position, Region
from .triangulation import NO_EDGE, Triangulation


class _Crossing(NamedTuple):
    """A directed transition between adjacent triangles."""

    source: int
    target: int
    portal: Portal


class NavigationMesh:
    """The search graph of a triangulated region. Only one thread at a time may search it.

    Its nodes are the crossings, at the midpoints of their portals, and the start and goal of a query.
    """

    def __init__(self, region: Region) -> None:
        self._mesh = Triangulation(region)
        self._crossings = crossings = [
            _Crossing(edge // 3, twin // 3, self._mesh.edges[edge])
            for edge, twin in enumerate(self._mesh.twins)
            if twin != NO_EDGE
        ]
        self._midpoints = np.reshape([crossing.portal for crossing in crossings], (-1, 2, 2)).mean(axis=1)
        self._exits: dict[int, list[int]] = defaultdict(list)
        self._entries: dict[int, list[int]] = defaultdict(list)
        for node, crossing in enumerate(crossings):
            self._exits[crossing.source].append(node)
            self._entries[crossing.target].append(node)
        pairs = [
            (node, successor)
            for node, crossing in enumerate(crossings)
            for successor in self._exits[crossing.target]
            if crossings[successor].target != crossing.source
        ]
        sources, targets = np.array(pairs, np.int64).reshape(-1, 2).T
        lengths = np.linalg.norm(self._midpoints[sources] - self._midpoints[targets], axis=1)
        self._graph = EndpointGraph(len(crossings), sources, targets, lengths)

    def find_route(self, start: Position, goal: Position, explored: bool = False) -> Route[Position]:
        """Find a route between two points of the region. `explored` lists the expanded midpoints."""
        inner_start, start_triangles = self._mesh.locate_point(start)
        inner_goal, goal_triangles = self._mesh.locate_point(goal)
        if not set(start_triangles).isdisjoint(goal_triangles):
            path = list(dict.fromkeys([start, goal]))
            return Route(path, dist(start, goal), len(path), path.copy() if explored else None)
        self._connect_start(start, start_triangles)
        self._graph.estimates[: self._graph.start] = distances = np.hypot(*(self._midpoints - goal).T)
        entries = self._list_entries(goal_triangles)
        self._graph.connect_goal(entries, distances[entries])
        searcher = self._graph.get_searcher()
        result = searcher.search(self._graph.start, self._graph.goal, ASTAR)
        route = Route[Position]([], inf, result.expanded_count, None, result.stored_count)
        if len(result.path):
            portals = [self._crossings[node].portal for node in result.path[1:-1].tolist()]
            route.path = [start, *smooth_path(inner_start, portals, inner_goal)[1:-1], goal]
            route.cost = sum(dist(*segment) for segment in pairwise(route.path))
        if explored:
            points = np.vstack([self._midpoints, start, goal])[searcher.find_expanded_nodes()]
            route.explored = [(x, y) for x, y in points.tolist()]
        return route

    def estimate_distances(self, points: Sequence[Position]) -> tuple[NDArray[np.float64], int]:
        """Return the matrix of unsmoothed path lengths between `points`, and the number of expansions."""
        triangles = [self._mesh.locate_point(point)[1] for point in points]
        entries = [self._list_entries(covering) for covering in triangles]
        nodes = np.array([node for group in entries for node in group], np.int64)
        columns = np.repeat(np.arange(len(points)), [len(group) for group in entries])
        final_lengths = np.hypot(*(self._midpoints[nodes] - np.array(points)[columns]).T)
        distances, expanded_count = np.full((len(points), len(points)), inf), 0
        searcher = self._graph.get_searcher()
        for row, point in enumerate(points):
            self._connect_start(point, triangles[row])
            expanded_count += searcher.search(self._graph.start, NO_NODE, DIJKSTRA).expanded_count
            np.minimum.at(distances[row], columns, searcher.get_costs(nodes) + final_lengths)
            own_triangles = set(triangles[row])
            for column, covering in enumerate(triangles):
                if not own_triangles.isdisjoint(covering):
                    distances[row, column] = dist(point, points[column])
        return distances, expanded_count

    def _connect_start(self, start: Position, triangles: list[int]) -> None:
        exits = [
            node
            for triangle in triangles
            for node in self._exits[triangle]
            if self._crossings[node].target not in triangles
        ]
        self._graph.connect_start(exits, np.hypot(*(self._midpoints[exits] - start).T))

    def _list_entries(self, triangles: list[int]) -> list[int]:
        return [
            node
            for triangle in triangles
            for node in self._entries[triangle]
            if self._crossings[node].source not in triangles
        ]
