"""Grids with terrain costs."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from math import hypot, sqrt
from typing import SupportsIndex, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.buffer import Buffer
from ..core.primitives import lowest_bit, prefetch
from ..errors import InputError
from .best_first import NO_NODE, SearchSpace

type Point = tuple[int, int]
type PointLike = Iterable[SupportsIndex]

STRAIGHT_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))
DIAGONAL_STEPS = ((1, 1), (-1, 1), (-1, -1), (1, -1))
"""Diagonal step i lies between the straight steps i and i + 1."""
KNIGHT_STEPS = ((2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1))
STEPS = STRAIGHT_STEPS + DIAGONAL_STEPS + KNIGHT_STEPS
STEP_LENGTHS = np.array([hypot(*step) for step in STEPS])
DIAGONAL_EXTRA_LENGTH = sqrt(2) - 1
MAX_GRID_CELLS = 2**26


def _tabulate_onward_moves() -> Buffer[int]:
    table = np.full((25, 256), 0xFFFF, np.uint16)
    for dx, dy in STEPS:
        row = table[12 + 5 * dy + dx]
        row ^= 1 << STEPS.index((-dx, -dy))
        for bit, (x, y) in enumerate(STEPS[:8]):
            if (x - dx, y - dy) in STEPS:
                row[np.arange(256) >> bit & 1 == 1] ^= 1 << STEPS.index((x - dx, y - dy))
    return cast(Buffer[int], table.data)


ONWARD_MOVES = _tabulate_onward_moves()
"""The mask of the steps that lead neither back to the parent nor to one of its neighbours.

The row is ``12 + 5 * dy + dx`` for the step from the parent, and the column is the parent's first 8 moves.
"""


class Grid(SearchSpace):
    """A rectangular map with terrain costs. Points are ``(x, y)`` from the top left.

    Args:
        costs: ``costs[y, x]`` is the cost of entering a cell, per unit of step length. False, 0 and
            infinity are walls.
        connectivity: 4, 8 or 16 neighbours. With 16, a knight's step requires the two cells that it
            crosses to be open, and costs the mean of the three cells that it enters.
        cut_corners: If false, a diagonal step requires both orthogonally adjacent cells to be open.
        water: A mask of the cells that can be entered only from another water cell.

    Raises:
        InputError: `costs` is not a 2-D array of 1 to 2**26 non-negative numbers, or `connectivity` is
            not 4, 8 or 16.
    """

    def __init__(
        self,
        costs: ArrayLike,
        connectivity: int = 8,
        cut_corners: bool = False,
        water: ArrayLike | None = None,
    ) -> None:
        terrain = _parse_costs(costs)
        if connectivity not in (4, 8, 16):
            raise InputError(f"connectivity must be 4, 8 or 16, not {connectivity!r}")
        self.connectivity, self.cut_corners = int(connectivity), bool(cut_corners) and connectivity > 4
        self.height, self.width = terrain.shape
        self.open = (terrain > 0) & np.isfinite(terrain)
        self.water = np.zeros_like(self.open) if water is None else np.array(water, bool)
        self.has_water = bool(self.water.any())
        self.cheapest = float(terrain.min(where=self.open, initial=np.inf))
        max_cost = float(terrain.max(where=self.open, initial=0))
        self.uniform = max_cost <= self.cheapest
        if connectivity > 4:  # The chase's results depend on the heap's order of ties on 4-connected grids.
            self.priority_range = 3 * min(max_cost, 8 * self.cheapest)
        # A node is ``y << shift | x``, so that decoding it needs no division.
        self.shift: int = (self.width - 1).bit_length()
        self.row_size = 1 << self.shift
        self.size = self.height << self.shift
        self.costs = self.to_node_array(terrain)
        self.offsets = np.array([(dy << self.shift) + dx for dx, dy in STEPS])
        self.crossed = np.array(
            [[(y << self.shift) + x for x, y in _get_crossed_offsets(*step)] for step in KNIGHT_STEPS]
        )
        self.moves = self.to_node_array(self._compute_move_masks(self.open, self.water))
        """For each node, a bit mask of the legal `STEPS`."""
        self.edge_count = int(np.bitwise_count(self.moves).sum())

    def _compute_move_masks(
        self, is_open: NDArray[np.bool_], is_water: NDArray[np.bool_]
    ) -> NDArray[np.uint16]:
        """Return the bit mask of legal `STEPS` for each cell of a rectangle that is surrounded by walls."""
        moves, is_ground = np.zeros(is_open.shape, np.uint16), is_open & ~is_water
        is_enterable = [
            np.where(is_water, shift_cells(is_open, *step), shift_cells(is_ground, *step))
            for step in STEPS[: self.connectivity]
        ]
        for bit, (dx, dy) in enumerate(STEPS[: self.connectivity]):
            allowed = is_open & is_enterable[bit]
            crossed_offsets = []
            if bit >= 8:
                crossed_offsets = _get_crossed_offsets(dx, dy)
            elif bit >= 4 and not self.cut_corners:
                crossed_offsets = [(dx, 0), (0, dy)]
            for step in crossed_offsets:
                allowed &= is_enterable[STEPS.index(step)]
            moves |= allowed.astype(np.uint16) << bit
        return moves

    def to_node_array[Scalar: np.generic](self, cells: NDArray[Scalar]) -> NDArray[Scalar]:
        """Convert an array indexed by ``[y, x]`` to one indexed by node."""
        return np.pad(cells, [(0, 0), (0, self.row_size - self.width)]).ravel()

    def to_cell_array[Scalar: np.generic](self, nodes: NDArray[Scalar]) -> NDArray[Scalar]:
        """Convert an array indexed by node to one indexed by ``[y, x]``."""
        return nodes.reshape(self.height, -1)[:, : self.width]

    def parse_point(self, point: object) -> Point:
        """Return `point` as two ints, or raise `InputError` unless it is a cell's ``(x, y)``."""
        try:
            x, y = map(operator.index, cast(PointLike, point))
        except TypeError, ValueError:
            raise InputError(f"a point must be two integers, (x, y), not {point!r}") from None
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise InputError(f"({x}, {y}) is off the map, which is {self.width} wide and {self.height} high")
        return x, y

    def get_node(self, point: object) -> int:
        """Return the node of `point`, or raise `InputError` unless it is an open cell's ``(x, y)``."""
        x, y = self.parse_point(point)
        if not self.open[y, x]:
            raise InputError(f"({x}, {y}) is in a wall")
        return y << self.shift | x

    def get_points(self, nodes: NDArray[np.int64]) -> list[Point]:
        return list(zip((nodes & self.row_size - 1).tolist(), (nodes >> self.shift).tolist(), strict=True))

    def iterate_edges(self, node: int, parent: int, goal: int) -> Iterator[tuple[int, float]]:
        moves = 0 + self.moves[node]
        if self.uniform and parent != NO_NODE:
            dx, dy = self.get_displacement(parent, node)
            moves &= ONWARD_MOVES[12 + 5 * dy + dx, self.moves[parent] & 255]
        while moves:
            step = lowest_bit(int(moves))
            moves &= moves - 1
            child = node + self.offsets[step]
            prefetch(self.moves, child)
            cost = self.cheapest if self.uniform else self.costs[child]
            if step >= 8:
                cost = (
                    cost
                    + self.costs[node + self.crossed[step - 8, 0]]
                    + self.costs[node + self.crossed[step - 8, 1]]
                ) / 3
            yield child, cost * STEP_LENGTHS[step]

    def get_displacement(self, node: int, other: int) -> Point:
        """Return ``(dx, dy)`` from `node` to `other`."""
        mask = (1 << self.shift) - 1
        return (other & mask) - (node & mask), (other >> self.shift) - (node >> self.shift)

    def estimate_cost(self, node: int, goal: int) -> float:
        """Return the path cost on a grid without walls in which every cell has the minimum cost."""
        dx, dy = self.get_displacement(node, goal)
        major, minor = max(abs(dx), abs(dy)), min(abs(dx), abs(dy))
        if self.connectivity == 16:
            return self.cheapest * sqrt(major * major + minor * minor)
        return self.cheapest * (major + minor * (DIAGONAL_EXTRA_LENGTH if self.connectivity == 8 else 1.0))

    def estimate_steps(self, node: int, goal: int) -> int:
        """Return a lower bound on the number of steps from `node` to `goal`."""
        dx, dy = self.get_displacement(node, goal)
        if self.connectivity == 4:
            return abs(dx) + abs(dy)
        major = max(abs(dx), abs(dy))
        return major if self.connectivity == 8 else (major + 1) // 2

    def line_of_sight(self, start: Point, end: Point) -> bool:
        """Test the line segment between the centres of two cells.

        Args:
            start: The ``(x, y)`` of an open cell.
            end: The ``(x, y)`` of an open cell.

        Returns:
            Whether the segment touches no wall, not even at a corner.

        Raises:
            InputError: `start` or `end` is outside the grid or in a wall.
        """
        dx, dy = self.get_displacement(self.get_node(start), self.get_node(end))
        (x, y), sign_x, sign_y, steps_x, steps_y = start, int(np.sign(dx)), int(np.sign(dy)), 0, 0
        while steps_x < abs(dx) or steps_y < abs(dy):
            # Negative if the line crosses a column boundary next, positive for a row, zero for a corner.
            crossing_order = (2 * steps_x + 1) * abs(dy) - (2 * steps_y + 1) * abs(dx)
            if crossing_order == 0 and not (self.open[y, x + sign_x] and self.open[y + sign_y, x]):
                return False
            if crossing_order <= 0:
                x, steps_x = x + sign_x, steps_x + 1
            if crossing_order >= 0:
                y, steps_y = y + sign_y, steps_y + 1
            if not self.open[y, x]:
                return False
        return True


def shift_cells[Scalar: np.generic](cells: NDArray[Scalar], dx: int, dy: int) -> NDArray[Scalar]:
    """Return the array whose ``[y, x]`` is ``cells[y + dy, x + dx]``, or zero if that is out of bounds."""
    height, width = cells.shape
    padded = np.zeros((height + 4, width + 4), cells.dtype)
    padded[2:-2, 2:-2] = cells
    return padded[2 + dy : 2 + dy + height, 2 + dx : 2 + dx + width]


def _get_crossed_offsets(dx: int, dy: int) -> list[Point]:
    """Return the offsets of the two cells that the knight's step ``(dx, dy)`` crosses."""
    return [(dx // 2, 0), (dx // 2, dy)] if abs(dx) == 2 else [(0, dy // 2), (dx, dy // 2)]


def _parse_costs(costs: ArrayLike) -> NDArray[np.float64]:
    if not isinstance(costs, Sequence) and not hasattr(costs, "__array__"):
        raise InputError(f"expected a Grid or a 2-D array of costs, not {type(costs).__name__}")
    try:
        terrain = np.array(costs, float)
    except TypeError, ValueError:
        raise InputError("costs must be a rectangular array of numbers or bools") from None
    if terrain.ndim != 2 or not 0 < terrain.size <= MAX_GRID_CELLS:
        raise InputError(
            f"costs must have two dimensions and 1 to {MAX_GRID_CELLS:,} cells, not shape {terrain.shape}"
        )
    if not (terrain >= 0).all():
        y, x = np.argwhere(~(terrain >= 0))[0]
        raise InputError(f"the cost at ({x}, {y}) is {terrain[y, x]}, but a cost cannot be negative or NaN")
    return terrain
