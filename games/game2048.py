"""2048. Actions are 0 up, 1 right, 2 down and 3 left.

A chance outcome adds a tile, and is ``2 * cell + is_four``, where a cell is ``4 * row + column``.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.display import Cell, Tile
from arena.core.game import Game
from arena.core.rules import CHANCE
from arena.errors import InputError

EMPTY = 0
FOUR_PROBABILITY = 0.1
MAX_EXPONENT = 17
DIRECTION_NAMES = ("up", "right", "down", "left")
LINE_LAYOUTS = ((0, 1, 4), (3, 4, -1), (12, 1, -4), (0, 4, 1))
"""For each direction: a cell on the edge that tiles slide to, and the steps along and away from it."""
SYMBOLS = ".123456789abcdefgh"
"""The character of `Game2048.board` for each exponent."""
COLOURS = (
    *("#ddd5c7", "#f7f1e3", "#f3e3bd", "#f7c98b", "#f5ab6e", "#f38f6b", "#ee7860"),
    *("#cfe3a1", "#a8d8a0", "#85cdb4", "#7cc3d6", "#ffc914"),
    *["#c3a6e0"] * 6,
)


class State(NamedTuple):
    board: tuple[int, ...]
    """The base-2 logarithm of the tile in each cell, or 0 if it is empty."""
    score: int
    pending_tiles: int
    """The number of tiles that chance adds before the next move."""


class Features(NamedTuple):
    """All but `score` are computed from the tiles' logarithms."""

    score: int
    empty_cells: int
    merges: int
    """Pairs of equal adjacent tiles."""
    non_monotonicity: int
    """The sum, over rows and columns, of the lesser of the total rise and total fall in squared values."""
    roughness: int
    """The sum of the differences between adjacent tiles."""


def can_slide(board: tuple[int, ...], direction: int) -> bool:
    corner, line_step, cell_step = LINE_LAYOUTS[direction]
    for line in range(4):
        for index in range(3):
            cell = corner + line * line_step + index * cell_step
            if board[cell + cell_step] != EMPTY and board[cell] in (EMPTY, board[cell + cell_step]):
                return True
    return False


@dataclass(frozen=True)
class Game2048(Game[State]):
    """Slide the tiles to merge equal ones, and score the value of each merged tile.

    Args:
        max_tile: The tile that ends the game: a power of two from 8 to 131,072.

    Raises:
        InputError: `max_tile` is not such a power of two.
    """

    max_tile: Annotated[int, "the tile that ends the game"] = 2048

    action_count = 32
    seats = 1
    chance = True
    zero_sum = False
    ranked_by = "score"
    compiled = True
    board_legend = "Each move slides all the tiles towards one edge, and merges equal neighbours."
    # Learned from initial estimates by: arena tune 2048 --agent expectimax:depth=1 --generations 15 -r 30
    weights = {
        "score": 0.268,
        "empty_cells": -0.0856,
        "merges": 10,
        "non_monotonicity": -0.447,
        "roughness": -2.64,
    }
    observation_range = (0, MAX_EXPONENT)
    tiles = {
        symbol: Tile("square", colour, str(2**exponent) if exponent else "")
        for exponent, (symbol, colour) in enumerate(zip(SYMBOLS, COLOURS, strict=True))
    }

    def __post_init__(self) -> None:
        if self.max_tile not in [2**exponent for exponent in range(3, MAX_EXPONENT + 1)]:
            raise InputError(f"max_tile must be a power of two from 8 to 131,072, not {self.max_tile}")

    def initial(self) -> State:
        return State((EMPTY,) * 16, 0, 2)

    def player(self, state: State) -> int:
        return CHANCE if state.pending_tiles > 0 else 0

    def actions(self, state: State) -> list[int]:
        if state.pending_tiles > 0:
            outcomes = range(0 if self.is_won(state) else 32)
            return [outcome for outcome in outcomes if state.board[outcome // 2] == EMPTY]
        return [direction for direction in range(4) if can_slide(state.board, direction)]

    def chances(self, state: State) -> list[tuple[int, float]]:
        empty_count = state.board.count(EMPTY)
        return [
            (outcome, (FOUR_PROBABILITY if outcome % 2 == 1 else 1 - FOUR_PROBABILITY) / empty_count)
            for outcome in self.actions(state)
        ]

    def play(self, state: State, action: int) -> State:
        if state.pending_tiles > 0:
            board = list(state.board)
            board[action // 2] = 1 + int(action) % 2
            return State(tuple(board), state.score, state.pending_tiles - 1)

        board, score = [EMPTY] * 16, state.score
        corner, line_step, cell_step = LINE_LAYOUTS[action]
        for line in range(4):
            first_cell = target = corner + line * line_step
            for index in range(4):
                exponent = state.board[first_cell + index * cell_step]
                if exponent == EMPTY:
                    continue
                if board[target] == exponent:
                    board[target] += 1
                    score += 2 << exponent
                    target += cell_step  # A tile merges at most once in a move.
                else:
                    if board[target] != EMPTY:
                        target += cell_step
                    board[target] = exponent
        return State(tuple(board), score, 1)

    def is_won(self, state: State) -> bool:
        return 1 << max(state.board) >= self.max_tile

    def is_over(self, state: State) -> bool:
        if self.is_won(state):
            return True
        # On a full board, a slide is legal exactly if the opposite one is.
        return EMPTY not in state.board and not can_slide(state.board, 0) and not can_slide(state.board, 1)

    def score(self, state: State, seat: int) -> int:
        return state.score

    def reward(self, state: State, seat: int) -> float:
        """Return 1 for reaching `max_tile`, and otherwise a value that rises from -1 to 0 with the score."""
        return 1.0 if self.is_won(state) else -self.max_tile / (self.max_tile + state.score)

    def features(self, state: State, seat: int) -> Features:
        merges = non_monotonicity = roughness = 0
        for direction in range(2):
            corner, line_step, cell_step = LINE_LAYOUTS[direction]
            for line in range(4):
                rise = fall = 0
                for index in range(3):
                    cell = corner + line * line_step + index * cell_step
                    first, second = state.board[cell], state.board[cell + cell_step]
                    rise += max(second * second - first * first, 0)
                    fall += max(first * first - second * second, 0)
                    if first != EMPTY and second != EMPTY:
                        merges += first == second
                        roughness += abs(first - second)
                non_monotonicity += min(rise, fall)
        return Features(state.score, state.board.count(EMPTY), merges, non_monotonicity, roughness)

    def search_depth(self, state: State) -> int:
        return 2

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return the 4 x 4 base-2 logarithms of the tiles, with 0 for an empty cell."""
        exponents = np.zeros((4, 4), np.int8)
        for cell, exponent in enumerate(state.board):
            exponents[cell // 4, cell % 4] = exponent
        return exponents

    def board(self, state: State) -> list[str]:
        return ["".join(SYMBOLS[exponent] for exponent in row) for row in self.observe(state, 0)]

    def locate_action(self, state: State, action: int) -> list[list[Cell]]:
        """Accept the two middle cells of the edge towards which the tiles slide."""
        corner, line_step, _ = LINE_LAYOUTS[action]
        return [[divmod(corner + line * line_step, 4) for line in (1, 2)]]

    def render(self, state: State) -> str:
        rows = [
            "".join(f"{2**exponent if exponent else '.':>7}" for exponent in row)
            for row in self.observe(state, 0).tolist()
        ]
        return "\n".join([*rows, f"score {state.score}"])

    def action_name(self, action: int) -> str:
        return DIRECTION_NAMES[action] if action < len(DIRECTION_NAMES) else str(action)
