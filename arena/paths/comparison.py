"""Runs every method on one grid through one interface, for ``arena path``."""

from math import inf
from time import perf_counter
from typing import NamedTuple

import numpy as np

from ..errors import (
    ExpansionLimitError,
    InputError,
    MemoryLimitError,
    SearchLimitError,
    make_unknown_name_error,
)
from .bounded.queries import BOUNDED_METHODS
from .grid import Grid, Point
from .queries import METHODS, REPLANNER_METHOD, find_path
from .replanner import Replanner
from .route import Route

COMPARED_METHODS = (*METHODS, REPLANNER_METHOD)
OPTIMAL_METHODS = ("dijkstra", "astar", "jps", *BOUNDED_METHODS, REPLANNER_METHOD)
_LIMIT_DESCRIPTIONS: dict[type[SearchLimitError], str] = {
    ExpansionLimitError: "stopped at --max-expansions",
    MemoryLimitError: "no path fits --max-nodes",
}


class Measurement(NamedTuple):
    """The result of one query."""

    route: Route
    seconds: float
    limit: str
    """Describes the limit that affected the search; empty if there was none."""


class MethodComparison(NamedTuple):
    """A grid, and the limits of the memory-bounded methods on it."""

    grid: Grid
    max_nodes: int
    max_expansions: int

    def select_methods(self, requested: tuple[str, ...], defaults: tuple[str, ...]) -> list[str]:
        """Return the `requested` methods, or else the `defaults` that support the grid."""
        selected = []
        for method in requested or defaults:
            if method not in COMPARED_METHODS:
                raise make_unknown_name_error("method", method, COMPARED_METHODS)
            try:
                self.prepare_method(method)
                selected.append(method)
            except InputError:
                if requested or not self.grid.open.any():
                    raise
        return selected

    def prepare_method(self, method: str) -> None:
        """Compile and preprocess, so that the next query's time excludes both."""
        y, x = map(int, np.unravel_index(self.grid.open.argmax(), self.grid.open.shape))
        self.measure_query(method, (x, y), (x, y))

    def measure_query(self, method: str, start: Point, goal: Point, explored: bool = False) -> Measurement:
        """Time one query. If it stops at a limit, the route has the counts and no path."""
        if method == REPLANNER_METHOD:
            return self._measure_replanner(start, goal, explored)
        is_bounded, start_time = method in BOUNDED_METHODS, perf_counter()
        try:
            route = find_path(
                self.grid,
                start,
                goal,
                method,
                explored=explored,
                max_nodes=self.max_nodes if is_bounded else None,
                max_expansions=self.max_expansions if is_bounded else None,
            )
            limit = "cheapest that fits --max-nodes" if route.memory_limited else ""
        except SearchLimitError as error:
            route = Route([], inf, error.nodes, peak_nodes=error.peak_nodes)
            limit = _LIMIT_DESCRIPTIONS[type(error)]
        return Measurement(route, perf_counter() - start_time, limit)

    def _measure_replanner(self, start: Point, goal: Point, explored: bool) -> Measurement:
        planner = Replanner(self.grid, start, goal)
        start_time = perf_counter()
        route = planner.find_path()
        seconds = perf_counter() - start_time
        route.peak_nodes = planner.count_stored_nodes()
        route.explored = planner.list_explored_points() if explored else None
        return Measurement(route, seconds, "")
