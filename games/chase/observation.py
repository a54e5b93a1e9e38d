"""A state of the chase as an array."""

import numpy as np
from numpy.typing import NDArray

from arena.core.primitives import copy_into

from .maze import Maze
from .state import HIDDEN, State, get_ghost_cell, get_mover_cell, has_pellet


def encode_planes(maze: Maze, state: State) -> NDArray[np.int8]:
    """Return the planes that `Chase.observe` lists, without the characters that `state` hides."""
    planes = np.zeros((7, *maze.walls.shape), np.int8)
    copy_into(planes, 0, maze.walls)
    entries = [(3, state.runner), (6, get_mover_cell(state))]
    entries += [
        (4 + (state.scared >> ghost & 1), get_ghost_cell(state.ghosts, ghost))
        for ghost in range(len(maze.ghost_starts))
    ]
    for pellet in range(len(maze.pellet_cells)):
        if has_pellet(state.pellets, pellet):
            entries.append((1 if pellet < maze.food_count else 2, maze.pellet_cells[pellet]))
    for plane, cell in entries:
        if cell != HIDDEN:
            planes[plane, maze.points[cell, 1], maze.points[cell, 0]] = 1
    return planes
