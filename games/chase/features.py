"""The features of the chase's evaluation."""

from typing import NamedTuple

from arena.core.primitives import popcount

from .maze import STAY, WALL, Maze
from .state import HIDDEN, State, get_ghost_cell, has_pellet

MAX_TRAP_DISTANCE = 12
"""`trapped` is 0 if the nearest ghost is more steps away than this."""


class Features(NamedTuple):
    """Values for the runner; they are negated for the ghosts. Distances are shortest-path steps.

    A term that needs a hidden value is 0, and a hidden ghost counts only in `scared_ghosts`.
    """

    score: int
    food: int
    """The number of food pellets eaten."""
    food_distance: int
    ghost_distance: int
    """The distance to the nearest ghost that is not scared."""
    pack_distance: int
    """The sum of the distances to the ghosts that are not scared."""
    scared_ghosts: int
    trapped: int
    """1 if, in every direction, a ghost can reach the next junction no later than the runner."""


def get_food_distance(maze: Maze, state: State) -> int:
    """Return the distance from the runner to the nearest food, or 0 if none remains."""
    for rank in range(maze.food_count):
        food = int(maze.nearest_food[state.runner, rank])
        if has_pellet(state.pellets, food):
            return int(maze.distances[state.runner, maze.pellet_cells[food]])
    return 0


def _is_visible_hunter(state: State, ghost: int) -> bool:
    return not state.scared >> ghost & 1 and get_ghost_cell(state.ghosts, ghost) != HIDDEN


def is_trapped(maze: Maze, state: State) -> bool:
    for direction in range(STAY):
        junction = maze.junctions[state.runner, direction, 0]
        steps = maze.junctions[state.runner, direction, 1]
        is_open = junction != WALL
        for ghost in range(len(maze.ghost_starts)):
            if is_open and _is_visible_hunter(state, ghost):
                moves_first = 0 < state.turn <= ghost + 1
                is_open = maze.distances[get_ghost_cell(state.ghosts, ghost), junction] - moves_first > steps
        if is_open:
            return False
    return True


def compute_features(maze: Maze, state: State, sign: int) -> Features:
    """`sign` is 1 for the runner and -1 for the ghosts."""
    nearest_distance = total_distance = 0
    for ghost in range(len(maze.ghost_starts)):
        if state.runner != HIDDEN and _is_visible_hunter(state, ghost):
            distance = int(maze.distances[state.runner, get_ghost_cell(state.ghosts, ghost)])
            nearest_distance = min(nearest_distance, distance) if total_distance else distance
            total_distance += distance
    return Features(
        sign * state.score,
        0 if state.food_left == HIDDEN else sign * (maze.food_count - state.food_left),
        0 if state.runner == HIDDEN else sign * get_food_distance(maze, state),
        sign * nearest_distance,
        sign * total_distance,
        sign * popcount(state.scared),
        sign * (0 < nearest_distance <= MAX_TRAP_DISTANCE and is_trapped(maze, state)),
    )
