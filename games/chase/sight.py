"""Limited sight: what each side sees, and the masking of everything else."""

import numpy as np
from numpy.typing import NDArray

from arena.core.primitives import replaced

from .maze import Maze
from .state import HIDDEN, State, get_ghost_cell, has_pellet, replace_ghosts, replace_runner, toggle_pellet

type Visibility = NDArray[np.bool_]
"""Whether each cell is visible from each cell. It is symmetric."""


def compute_visibility(maze: Maze, sight: int) -> Visibility:
    """Find the pairs of cells that are in line of sight and at most `sight` steps apart."""
    points = maze.points.tolist()
    visibility = np.eye(len(points), dtype=np.bool_)
    for cell, point in enumerate(points):
        # A line of sight implies a path without detours, which excludes most pairs cheaply.
        distances = maze.distances[cell, :cell]
        is_direct = distances == np.abs(maze.points[:cell] - point).sum(axis=1)
        for other in np.flatnonzero(is_direct & (distances <= sight)):
            visibility[cell, other] = visibility[other, cell] = maze.grid.line_of_sight(point, points[other])
    return visibility


def is_visible_to_ghosts(visibility: Visibility, state: State, cell: int) -> bool:
    for ghost in range(len(state.ghosts)):
        if visibility[get_ghost_cell(state.ghosts, ghost), cell]:
            return True
    return False


def mask_for_runner(visibility: Visibility, state: State) -> State:
    """Hide the cell and the direction of each ghost that the runner does not see."""
    ghosts, came_from = state.ghosts, state.came_from
    for ghost in range(len(ghosts)):
        cell = get_ghost_cell(ghosts, ghost)
        if cell != HIDDEN and not visibility[state.runner, cell]:
            ghosts, came_from = replaced(ghosts, ghost, HIDDEN), replaced(came_from, ghost, HIDDEN)
    return replace_ghosts(state, ghosts, came_from)


def mask_for_ghosts(maze: Maze, visibility: Visibility, state: State) -> State:
    """Hide the score, the food count, and the runner and the pellets that no ghost sees."""
    runner, pellets = state.runner, state.pellets
    if runner != HIDDEN and not is_visible_to_ghosts(visibility, state, runner):
        runner = HIDDEN
    for pellet in range(len(maze.pellet_cells)):
        cell = maze.pellet_cells[pellet]
        if has_pellet(pellets, pellet) and not is_visible_to_ghosts(visibility, state, cell):
            pellets = toggle_pellet(pellets, pellet)
    return replace_runner(state, runner, pellets, food_left=HIDDEN, score=0)
