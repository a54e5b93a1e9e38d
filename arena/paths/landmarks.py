"""The differential heuristic: lower bounds from the costs to a few landmarks and the triangle inequality."""

from collections.abc import Iterator
from itertools import islice
from math import inf

import numpy as np
from numpy.typing import NDArray

from ..compiler.kernel import allocate_buffer
from ..core.primitives import prefetch
from .best_first import DIJKSTRA, NO_NODE
from .grid import Grid

MAX_LANDMARK_COUNT = 32
MAX_TABLE_SIZE = 2**23
"""The most costs that are stored, which bounds both memory and preprocessing time."""
MAX_COMPONENT_SAMPLES = 4
COSTS_PER_CACHE_LINE = 8


class Landmarks:
    """The costs from landmarks to every cell of a grid whose edge costs are symmetric.

    Each landmark is the cell that is farthest from the earlier ones. There are at most `max_count`.
    """

    def __init__(self, grid: Grid, max_count: int) -> None:
        self.count = min(max_count, MAX_LANDMARK_COUNT, MAX_TABLE_SIZE // grid.size)
        # The buffer is flat, because a kernel is compiled anew for each small number of columns.
        self.costs = allocate_buffer(grid.size * self.count + 1, dtype=np.float64)
        """By node and landmark. It is 0 outside the landmarks' connected component."""
        for landmark, costs in enumerate(islice(_iterate_landmark_costs(grid), self.count)):
            np.asarray(self.costs)[landmark : -1 : self.count] = costs.clip(0)

    def prefetch_costs(self, node: int) -> None:
        for landmark in range(0, self.count, COSTS_PER_CACHE_LINE):
            prefetch(self.costs, node * self.count + landmark)

    def estimate_cost(self, node: int, goal: int) -> float:
        estimate, node_row, goal_row = 0.0, node * self.count, goal * self.count
        for landmark in range(self.count):
            estimate = max(estimate, abs(self.costs[node_row + landmark] - self.costs[goal_row + landmark]))
        return estimate


def _iterate_landmark_costs(grid: Grid) -> Iterator[NDArray[np.float64]]:
    """Yield the costs from each further landmark, in the largest connected component that is sampled."""
    is_unvisited = grid.to_node_array(grid.open)
    largest_count, largest_costs = 0, np.zeros(grid.size)
    for _ in range(MAX_COMPONENT_SAMPLES):
        cells = np.flatnonzero(is_unvisited)
        if len(cells) <= largest_count:
            break
        costs = _compute_costs(grid, int(cells[len(cells) // 2]))
        is_unvisited &= costs < 0
        if (cell_count := int((costs >= 0).sum())) > largest_count:
            largest_count, largest_costs = cell_count, costs
    nearest_costs = costs = _compute_costs(grid, int(largest_costs.argmax()))
    while True:
        yield costs
        costs = _compute_costs(grid, int(nearest_costs.argmax()))
        nearest_costs = np.minimum(nearest_costs, costs)


def _compute_costs(grid: Grid, start: int) -> NDArray[np.float64]:
    """Return the path cost from `start` to each node, or -1 if it is unreachable."""
    searcher = grid.get_searcher()
    searcher.search(start, NO_NODE, DIJKSTRA)
    costs = searcher.get_costs()
    return np.where(costs < inf, costs, -1)
