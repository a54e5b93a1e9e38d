"""A grid whose costs can be changed in place."""

from collections.abc import Mapping
from math import inf
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .grid import Grid, Point

_TILE_SIZE = 32
"""Move masks are recomputed once for each tile of this size that contains a changed cell."""


class MutableGrid(Grid):
    """A copy of a grid with changeable costs.

    Kernels copy scalar attributes, so `uniform` and `cheapest` are constants: `estimate_cost` returns a
    distance, which the caller multiplies by `cost_lower_bound`.
    """

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid.to_cell_array(grid.costs), grid.connectivity, grid.cut_corners, grid.water)
        self.cost_lower_bound = self.cheapest
        """The minimum cost that any open cell has had."""
        self.uniform, self.cheapest = False, 1.0

    def set_costs(self, costs: Mapping[Point, float]) -> NDArray[np.int64]:
        """Apply `costs`, and return the nodes whose outgoing edges may have changed.

        Raises:
            InputError: A point is outside the grid, or a cost is invalid. No cost is applied.
        """
        if not isinstance(costs, Mapping):
            raise InputError(f"costs must be a mapping from (x, y) to cost, not {type(costs).__name__}")
        parsed = {self.parse_point(point): _parse_cost(point, cost) for point, cost in costs.items()}
        cell_costs = self.to_cell_array(self.costs)
        points_by_tile: dict[Point, list[Point]] = {}
        for (x, y), cost in parsed.items():
            if cost != (cell_costs[y, x] if self.open[y, x] else inf):
                cell_costs[y, x], self.open[y, x] = cost, cost < inf
                self.cost_lower_bound = min(self.cost_lower_bound, cost)
                points_by_tile.setdefault((x // _TILE_SIZE, y // _TILE_SIZE), []).append((x, y))
        affected = [self._update_moves(np.array(points)) for points in points_by_tile.values()]
        return np.concatenate([np.zeros(0, np.int64), *affected])

    def _update_moves(self, points: NDArray[np.int64]) -> NDArray[np.int64]:
        """Recompute the move masks within one step of the bounding box of `points`; return those nodes."""
        reach = 2 if self.connectivity == 16 else 1
        (min_x, min_y), (max_x, max_y) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        top, left = max(min_y - 2 * reach, 0), max(min_x - 2 * reach, 0)
        window = np.s_[top : max_y + 2 * reach + 1, left : max_x + 2 * reach + 1]
        masks = self._compute_move_masks(self.open[window], self.water[window])
        rows = np.arange(max(min_y - reach, 0), min(max_y + reach + 1, self.height))[:, None]
        columns = np.arange(max(min_x - reach, 0), min(max_x + reach + 1, self.width))
        nodes: NDArray[np.int64] = rows << self.shift | columns
        self.moves[nodes] = masks[rows - top, columns - left]
        return nodes.ravel()


def _parse_cost(point: Point, cost: object) -> float:
    """Return `cost` as a float, which is infinite for a wall."""
    if not isinstance(cost, Real | np.bool_) or not float(cost) >= 0:
        raise InputError(f"the cost at {point} must be a non-negative number, not {cost!r}")
    return float(cost) or inf
