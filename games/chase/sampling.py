"""Sampling of full states that agree with a masked state.

A hidden character gets a uniformly random cell among those that are out of sight and that it can have
reached. A masked state holds no earlier sightings, so they do not affect the sample.
"""

from arena.core.primitives import replaced, shift_right
from arena.core.rng import get_random_bits

from .maze import STAY, WALL, Maze
from .sight import Visibility, is_visible_to_ghosts
from .state import (
    CAPSULE_MOVES,
    FOOD_POINTS,
    HIDDEN,
    STEP_COST,
    State,
    get_ghost_cell,
    has_pellet,
    replace_ghosts,
    replace_runner,
    toggle_pellet,
)

NO_PELLET = -1


def sample_for_runner(maze: Maze, visibility: Visibility, masked_state: State, seed: int) -> State:
    """Give each hidden ghost a cell and a direction."""
    ghosts, came_from = masked_state.ghosts, masked_state.came_from
    for ghost in range(len(ghosts)):
        if get_ghost_cell(ghosts, ghost) == HIDDEN:
            start = maze.ghost_starts[ghost]
            move_count = masked_state.moves - (0 < masked_state.turn <= ghost + 1)
            ghost_seed = get_random_bits(seed, ghost)
            cell = _sample_ghost_cell(maze, visibility, masked_state, start, move_count, ghost_seed)
            previous_cell = _sample_previous_cell(maze, cell, start, move_count, ghost_seed)
            ghosts, came_from = replaced(ghosts, ghost, cell), replaced(came_from, ghost, previous_cell)
    return replace_ghosts(masked_state, ghosts, came_from)


def sample_for_ghosts(maze: Maze, visibility: Visibility, masked_state: State, seed: int) -> State:
    """Give a hidden runner a cell, and restore the hidden pellets, except those on a shortest path to it."""
    pellets, food_left = masked_state.pellets, 0
    for pellet in range(len(maze.pellet_cells)):
        if not is_visible_to_ghosts(visibility, masked_state, maze.pellet_cells[pellet]):
            pellets = toggle_pellet(pellets, pellet)
        food_left += pellet < maze.food_count and has_pellet(pellets, pellet)

    runner = masked_state.runner
    if runner == HIDDEN:
        runner = _sample_runner_cell(maze, visibility, masked_state, food_left, seed)
    capsule = _find_active_capsule(maze, masked_state, runner)
    if capsule != NO_PELLET and has_pellet(pellets, capsule):
        pellets = toggle_pellet(pellets, capsule)

    cell = runner
    for _ in range(maze.distances[runner, maze.runner_start]):
        pellet = int(maze.pellet_at[cell])
        is_food = pellet < maze.food_count
        is_restored = pellet >= 0 and has_pellet(pellets, pellet) != has_pellet(masked_state.pellets, pellet)
        if is_restored and food_left > is_food:
            pellets, food_left = toggle_pellet(pellets, pellet), food_left - is_food
        cell = _step_towards(maze, cell, maze.runner_start)
    score = _compute_foraging_score(maze, food_left, masked_state.moves)
    return replace_runner(masked_state, runner, pellets, food_left, score)


def _sample_ghost_cell(
    maze: Maze, visibility: Visibility, state: State, start: int, move_count: int, seed: int
) -> int:
    # A ghost must move, so its distance from `start` has the parity of `move_count` until it is eaten.
    has_parity = state.score == _compute_foraging_score(maze, state.food_left, state.moves)
    best_priority, best_cell = -1, start
    for cell in range(len(maze.points)):
        if not visibility[state.runner, cell]:
            is_plausible = _is_reachable(maze, start, cell, move_count) and not (
                has_parity and (move_count - int(maze.distances[start, cell])) % 2 == 1
            )
            priority = _draw_priority(is_plausible, seed, cell)
            if priority > best_priority:
                best_priority, best_cell = priority, cell
    return int(best_cell)


def _sample_previous_cell(maze: Maze, cell: int, start: int, move_count: int, seed: int) -> int:
    best_priority, best_cell = -1, cell
    for direction in range(STAY):
        neighbour = int(maze.neighbours[cell, direction])
        if neighbour != WALL and _is_reachable(maze, start, neighbour, move_count - 1):
            priority = _draw_priority(True, seed, len(maze.points) + direction)
            if priority > best_priority:
                best_priority, best_cell = priority, neighbour
    return best_cell


def _sample_runner_cell(maze: Maze, visibility: Visibility, state: State, food_left: int, seed: int) -> int:
    best_priority, best_cell = -1, maze.runner_start
    for cell in range(len(maze.points)):
        has_last_food = food_left == 1 and 0 <= maze.pellet_at[cell] < maze.food_count
        if not has_last_food and not is_visible_to_ghosts(visibility, state, cell):
            is_plausible = _is_reachable(maze, maze.runner_start, cell, state.moves) and (
                state.capsule_moves == 0 or _find_active_capsule(maze, state, cell) != NO_PELLET
            )
            priority = _draw_priority(is_plausible, seed, cell)
            if priority > best_priority:
                best_priority, best_cell = priority, cell
    return best_cell


def _draw_priority(is_plausible: bool, seed: int, index: int) -> int:
    """Return a random sort key. An implausible candidate, which only an edited state needs, sorts lower."""
    return int(is_plausible) << 32 | shift_right(get_random_bits(seed, index), 32)


def _find_active_capsule(maze: Maze, masked_state: State, runner: int) -> int:
    """Return a capsule that can have started the running timer of a runner at `runner`, or `NO_PELLET`."""
    if masked_state.capsule_moves:
        move_count = CAPSULE_MOVES - masked_state.capsule_moves
        for capsule in range(maze.food_count, len(maze.pellet_cells)):
            is_near = _is_reachable(maze, maze.pellet_cells[capsule], runner, move_count)
            if is_near and not has_pellet(masked_state.pellets, capsule):
                return capsule
    return NO_PELLET


def _is_reachable(maze: Maze, start: int, cell: int, move_count: int) -> bool:
    return int(maze.distances[start, cell]) <= min(move_count, len(maze.points) - 1)


def _step_towards(maze: Maze, cell: int, target: int) -> int:
    for direction in range(STAY):
        neighbour = int(maze.neighbours[cell, direction])
        if neighbour != WALL and maze.distances[neighbour, target] < maze.distances[cell, target]:
            return neighbour
    return cell


def _compute_foraging_score(maze: Maze, food_left: int, move_count: int) -> int:
    """Return the score of a runner that has eaten no ghost."""
    return FOOD_POINTS * (maze.food_count - food_left) - STEP_COST * move_count
