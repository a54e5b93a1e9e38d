"""The state of the chase."""

import math
from typing import NamedTuple

from arena.core.primitives import replaced

STEP_COST, FOOD_POINTS, GHOST_POINTS, ENDING_POINTS = 1, 10, 200, 500
CAPSULE_MOVES = 40
WORD_BITS = 63
HIDDEN = -1
"""A cell or a `food_left` that a masked state does not show."""


class State(NamedTuple):
    """A position is the index of an open cell; the accessors of `Chase` convert it to ``(x, y)``."""

    runner: int
    ghosts: tuple[int, ...]
    came_from: tuple[int, ...]
    """Each ghost's previous cell."""
    pellets: tuple[int, ...]
    """A bit set of the remaining food and capsules, padded so that similar mazes share compiled code."""
    food_left: int
    scared: int
    """A bit set of the ghosts that can be eaten."""
    capsule_moves: int
    turn: int
    """0 for the runner, then 1 for the first ghost and so on."""
    moves: int
    score: int
    result: int
    """1 once the maze is cleared, -1 once the runner is caught."""


def replace_ghosts(state: State, ghosts: tuple[int, ...], came_from: tuple[int, ...]) -> State:
    """Like ``state._replace``, which does not compile in a built-in game."""
    runner, _, _, pellets, food_left, scared, capsule_moves, turn, moves, score, result = state
    return State(
        runner, ghosts, came_from, pellets, food_left, scared, capsule_moves, turn, moves, score, result
    )


def replace_runner(state: State, runner: int, pellets: tuple[int, ...], food_left: int, score: int) -> State:
    """Replace the runner's cell and the fields that record what it has eaten."""
    _, ghosts, came_from, _, _, scared, capsule_moves, turn, moves, _, result = state
    return State(
        runner, ghosts, came_from, pellets, food_left, scared, capsule_moves, turn, moves, score, result
    )


def get_ghost_cell(cells: tuple[int, ...], ghost: int) -> int:
    """Return ``cells[ghost]``. Indexing would not compile for the empty tuple of a maze without ghosts."""
    return (cells + (0,))[ghost]  # noqa: RUF005


def get_mover_cell(state: State) -> int:
    return get_ghost_cell(state.ghosts, state.turn - 1) if state.turn else state.runner


def has_pellet(pellets: tuple[int, ...], pellet: int) -> bool:
    return pellets[pellet // WORD_BITS] >> pellet % WORD_BITS & 1 == 1


def toggle_pellet(pellets: tuple[int, ...], pellet: int) -> tuple[int, ...]:
    word, bit = divmod(pellet, WORD_BITS)
    return replaced(pellets, word, pellets[word] ^ 1 << bit)


def pad_to_power_of_two(items: list[int]) -> tuple[int, ...]:
    length = 2 ** math.ceil(math.log2(max(len(items), 2)))
    return (*items, *[0] * (length - len(items)))
