"""Incremental path search on a grid that changes."""

from collections.abc import Mapping
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from ..compiler.kernel import bind_kernel
from .dstar_lite import DStarLite
from .grid import Grid, Point, PointLike
from .mutable_grid import MutableGrid
from .route import Route


class Replanner:
    """Maintains a minimum-cost path to a fixed goal by D* Lite, as costs change and the start moves.

    Args:
        grid: A `Grid` or an array of costs. It is copied, and never modified.
        start: The ``(x, y)`` of an open cell.
        goal: The ``(x, y)`` of an open cell.

    Raises:
        InputError: `grid` is not a grid, or `start` or `goal` is outside it or in a wall.
    """

    def __init__(self, grid: Grid | ArrayLike, start: PointLike, goal: PointLike) -> None:
        self._grid = MutableGrid(grid if isinstance(grid, Grid) else Grid(grid))
        self._start, self._goal = self._grid.get_node(start), self._grid.get_node(goal)
        self._reset_search()

    def __getstate__(self) -> tuple[MutableGrid, int, int]:
        """Omit the compiled search, so that a copy searches from scratch."""
        return self._grid, self._start, self._goal

    def __setstate__(self, state: tuple[MutableGrid, int, int]) -> None:
        self._grid, self._start, self._goal = state
        self._reset_search()

    def _reset_search(self) -> None:
        self._changed_nodes = {self._goal}
        self._search = DStarLite(self._grid, self._start, self._goal)
        self._repair_path = bind_kernel(DStarLite.repair_path, self._search, 0, 0.0, 0, compiled=True)

    def find_path(self) -> Route[Point]:
        """Repair the path after the changes since the previous call.

        Returns:
            The route from the current start, whose `nodes` is the number of expansions in this call. It is
            false if the goal is unreachable, or if the start or the goal has become a wall.
        """
        grid, changed_count = self._grid, len(self._changed_nodes)
        if not all(grid.open[divmod(node, grid.row_size)] for node in (self._start, self._goal)):
            return Route([], inf, 0)
        np.asarray(self._search.changed_nodes)[:changed_count] = sorted(self._changed_nodes)
        self._changed_nodes.clear()
        length, cost, expanded_count = self._repair_path(self._start, grid.cost_lower_bound, changed_count)
        return Route(grid.get_points(np.asarray(self._search.path)[:length]), float(cost), expanded_count)

    def update_costs(self, costs: Mapping[Point, float]) -> None:
        """Change the costs of cells. The next `find_path` repairs the path.

        Args:
            costs: The new cost of each ``(x, y)``. False, 0 and infinity are walls.

        Raises:
            InputError: A point is outside the grid, or a cost is not a non-negative number. No cost is
                changed in that case.
        """
        self._changed_nodes.update(self._grid.set_costs(costs).tolist())

    def move_start(self, point: PointLike) -> None:
        """Move the start.

        Args:
            point: The ``(x, y)`` of any open cell, which need not be on the path.

        Raises:
            InputError: `point` is outside the grid or in a wall.
        """
        self._start = self._grid.get_node(point)

    def count_stored_nodes(self) -> int:
        """Count the cells that hold a cost from the searches so far.

        Returns:
            The count, which is comparable with `Route.peak_nodes`.
        """
        return int(np.isfinite(np.minimum(self._search.costs, self._search.lookahead_costs)).sum())

    def list_explored_points(self) -> list[Point]:
        """List the cells that the searches so far have expanded.

        Returns:
            Each ``(x, y)`` whose cost to the goal was finite at its last expansion.
        """
        return self._grid.get_points(np.flatnonzero(np.isfinite(self._search.costs)))
