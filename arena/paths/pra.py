"""Partial refinement A* (PRA*): plans on a coarse abstraction, and refines one segment at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import inf

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from .abstraction import build_abstractions
from .best_first import ASTAR, SearchResult, SearchSpace
from .grid import Grid, Point, PointLike

SUBGOAL_INTERVAL = 3
"""The number of nodes of an abstract path from one subgoal to the next."""


@dataclass(slots=True)
class Refinement:
    """The totals of one query so far."""

    cost: float = 0.0
    """The cost of the segments that have been refined to cells."""
    expanded_count: int = 0
    stored_count: int = 0
    """The maximum number of nodes that one search has stored."""
    expanded_cells: set[int] | None = None
    """Collects the cells that are expanded, unless it is None."""


class SectorHierarchy:
    """The abstractions of a grid. Level 0 is the grid, and each further level has larger sectors."""

    def __init__(self, grid: Grid) -> None:
        if grid.has_water:
            raise InputError("pra needs a grid with no water; use astar")
        self._abstractions = build_abstractions(grid)
        self._spaces: list[SearchSpace] = [grid, *(level.graph for level in self._abstractions)]
        for space in self._spaces:
            space.get_searcher()
        self._last_query = (0, 0)

    def search(self, start: int, goal: int) -> SearchResult:
        self._last_query, refinement = (start, goal), Refinement()
        path = np.fromiter(self.iterate_nodes(start, goal, refinement), np.int64)
        return SearchResult(
            path, refinement.cost if len(path) else inf, refinement.expanded_count, refinement.stored_count
        )

    def find_expanded_nodes(self) -> NDArray[np.int64]:
        """Return the cells that the most recent `search` expanded, by repeating it."""
        cells: set[int] = set()
        list(self.iterate_nodes(*self._last_query, Refinement(expanded_cells=cells)))
        return np.array(sorted(cells), np.int64)

    def iterate_nodes(self, start: int, goal: int, refinement: Refinement, level: int = 0) -> Iterator[int]:
        """Yield the nodes of a path on `level`, or none if there is no path, searching only on demand."""
        position = start
        if level < len(self._abstractions):
            _, regions, centres = self._abstractions[level]
            goal_region = regions.item(goal)
            abstract_path = self.iterate_nodes(regions.item(start), goal_region, refinement, level + 1)
            if next(abstract_path, None) is None:
                return
            for region in islice(abstract_path, SUBGOAL_INTERVAL - 1, None, SUBGOAL_INTERVAL):
                if region != goal_region:
                    # Only the first half is kept, since the second makes a detour to the region's centre.
                    *segment, position = self._search_segment(
                        position, centres.item(region), refinement, level, 2
                    )
                    yield from segment
        yield from self._search_segment(position, goal, refinement, level, 1)

    def _search_segment(
        self, start: int, goal: int, refinement: Refinement, level: int, divisor: int
    ) -> list[int]:
        """Return the first ``1 / divisor`` of a minimum-cost path on `level`, and add it to `refinement`."""
        searcher = self._spaces[level].get_searcher()
        path, _, expanded_count, stored_count = searcher.search(start, goal, ASTAR)
        segment = path[: len(path) // divisor + 1]
        refinement.expanded_count += expanded_count
        refinement.stored_count = max(refinement.stored_count, stored_count)
        if level == 0:
            refinement.cost += searcher.get_costs(segment[-1:]).item()
            if refinement.expanded_cells is not None:
                refinement.expanded_cells.update(searcher.find_expanded_nodes().tolist())
        nodes: list[int] = segment.tolist()
        return nodes


def iterate_path(grid: Grid | ArrayLike, start: PointLike, goal: PointLike) -> Iterator[Point]:
    """Iterate over the path of ``find_path(grid, start, goal, "pra")``, refining it only as it is consumed.

    Args:
        grid: A `Grid`, which caches its abstractions, or an array of costs.
        start: The ``(x, y)`` of an open cell.
        goal: The ``(x, y)`` of an open cell.

    Returns:
        An iterator over every point from `start` to `goal`, which is empty if `goal` is unreachable.

    Raises:
        InputError: `start` or `goal` is outside the grid or in a wall, or the grid has water.
    """
    grid = grid if isinstance(grid, Grid) else Grid(grid)
    start_node, goal_node = grid.get_node(start), grid.get_node(goal)
    nodes = grid.get_or_create(SectorHierarchy).iterate_nodes(start_node, goal_node, Refinement())
    return (grid.get_displacement(0, node) for node in nodes)
