"""Jump point search with precomputed jump distances (JPS+) and a landmark heuristic."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..compiler.kernel import bind_kernel
from ..core.primitives import lowest_bit, prefetch
from ..errors import InputError
from .best_first import ASTAR, NO_NODE, Searcher, SearchResult
from .grid import DIAGONAL_STEPS, STEP_LENGTHS, STRAIGHT_STEPS, Grid
from .landmarks import Landmarks

DIRECTIONS = np.array(STRAIGHT_STEPS + DIAGONAL_STEPS)
DIRECTION_INDICES = np.array([[6, 3, 7], [2, 0, 0], [5, 1, 4]])
"""The index in `DIRECTIONS` of the step ``(dx, dy)``, at ``[dy + 1, dx + 1]``."""
JUMP_POINTS_PER_LANDMARK = 2048
"""A landmark takes a search of the whole grid, which pays only where there are many jump points to prune."""


class JumpPointGrid:
    """A grid whose edges lead only to jump points: cells where a shortest path may have to turn."""

    def __init__(self, grid: Grid) -> None:
        if grid.connectivity != 8 or grid.cut_corners or grid.has_water or not grid.uniform:
            raise InputError(
                "jps needs an 8-connected grid of one cost, with no water or corner cutting; use astar"
            )
        self.grid, self.size, self.edge_count = grid, grid.size, grid.edge_count
        self.priority_range, self.row_size = 16 * grid.cheapest, 0
        self.jumps = np.zeros((grid.size, 8), np.int32)
        """By node and direction: the distance to a jump point, or minus the free steps before a wall."""
        self.path = np.zeros(grid.size + 1, np.int64)
        bind_kernel(compute_jump_distances, self, compiled=True)()
        self._interpolate_path = bind_kernel(interpolate_path, self, self.path, compiled=True)
        jump_point_count = int(np.count_nonzero(self.jumps[:, :4] == 1))
        self.landmarks = Landmarks(grid, jump_point_count // JUMP_POINTS_PER_LANDMARK)
        self._searcher = Searcher(self)

    def search(self, start: int, goal: int) -> SearchResult:
        result = self._searcher.search(start, goal, ASTAR)
        return result._replace(path=self.path[: self._interpolate_path(result.path)])

    def find_expanded_nodes(self) -> NDArray[np.int64]:
        return self._searcher.find_expanded_nodes()

    def get_forced_directions(self, node: int, direction: int) -> int:
        """Return a mask of the directions to forced neighbours, after a straight step into `node`."""
        moves = self.grid.moves
        unblocked = moves[node] & ~moves[node - self.grid.offsets[direction]]
        left, right = (direction + 3) & 3, (direction + 1) & 3
        return int(
            (unblocked >> right & 1) * (1 << right | 16 << direction) | (unblocked >> left & 1) * (17 << left)
        )

    def iterate_edges(self, node: int, parent: int, goal: int) -> Iterator[tuple[int, float]]:
        grid, direction_mask = self.grid, 255
        if parent != NO_NODE:
            direction = get_direction(grid, parent, node)
            direction_mask = 1 << direction | (
                self.get_forced_directions(node, direction)
                if direction < 4
                else 1 << direction - 4 | 1 << (direction - 3 & 3)
            )
        self.prefetch_children(node, direction_mask)
        dx, dy = grid.get_displacement(node, goal)
        while direction_mask:
            direction = lowest_bit(direction_mask)
            direction_mask &= direction_mask - 1
            step_count = 0 + self.jumps[node, direction]
            # A jump ends early at the goal or, if diagonal, at the goal's row or column.
            projected_x, projected_y = dx * DIRECTIONS[direction, 0], dy * DIRECTIONS[direction, 1]
            steps_to_goal = (
                min(projected_x, projected_y)
                if direction >= 4
                else (projected_x + projected_y)
                * (dx * DIRECTIONS[direction, 1] == dy * DIRECTIONS[direction, 0])
            )
            if 0 < steps_to_goal <= abs(step_count):
                step_count = steps_to_goal
            if step_count > 0:
                child = node + step_count * grid.offsets[direction]
                yield child, step_count * STEP_LENGTHS[direction] * grid.cheapest

    def prefetch_children(self, node: int, direction_mask: int) -> None:
        """Start loading every child's rows at once, since cache misses dominate the search."""
        for direction in range(8):
            step_count = max(self.jumps[node, direction], 0) * (direction_mask >> direction & 1)
            child = node + step_count * self.grid.offsets[direction]
            self.landmarks.prefetch_costs(child)
            prefetch(self.jumps, child)
            prefetch(self.grid.moves, child)

    def estimate_cost(self, node: int, goal: int) -> float:
        return max(self.grid.estimate_cost(node, goal), self.landmarks.estimate_cost(node, goal))


def get_direction(grid: Grid, start: int, end: int) -> int:
    dx, dy = grid.get_displacement(start, end)
    return int(DIRECTION_INDICES[1 + (dy > 0) - (dy < 0), 1 + (dx > 0) - (dx < 0)])


def compute_jump_distances(space: JumpPointGrid) -> None:
    """Fill `space.jumps` by sweeping against each direction, so that a neighbour's distance is known.

    Straight directions come first, because the diagonal ones depend on them.
    """
    grid, jumps = space.grid, space.jumps
    for direction in range(8):
        offset = grid.offsets[direction]
        for index in range(grid.size):
            node = grid.size - 1 - index if offset > 0 else index
            if grid.moves[node] >> direction & 1:
                neighbour = node + offset
                if direction < 4:
                    is_jump_point = space.get_forced_directions(neighbour, direction) != 0
                else:
                    is_jump_point = (
                        jumps[neighbour, direction - 4] > 0 or jumps[neighbour, direction - 3 & 3] > 0
                    )
                jumps[node, direction] = (
                    1
                    if is_jump_point
                    else jumps[neighbour, direction] + (1 if jumps[neighbour, direction] > 0 else -1)
                )


def interpolate_path(space: JumpPointGrid, jump_points: NDArray[np.int64]) -> int:
    """Write every cell of the path through `jump_points` to `space.path`, and return the cell count."""
    length = 0
    for jump_point in jump_points:
        if length == 0:
            space.path[0], length = jump_point, 1
        offset = space.grid.offsets[get_direction(space.grid, space.path[length - 1], jump_point)]
        while space.path[length - 1] != jump_point:
            space.path[length] = space.path[length - 1] + offset
            length += 1
    return length
