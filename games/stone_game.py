"""The rules that Gomoku and Hex share: two seats alternately add a stone to a square board."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.game import Game
from arena.core.rng import to_bounded_int

EMPTY = 0
BLOCK_LENGTH = 16
COLUMN_LETTERS = "abcdefghijklmnopqrstuvwxyz"


class State(NamedTuple):
    board: tuple[int, ...]
    """The cells in row-major order: positive for a stone of seat 0, negative for seat 1, or `EMPTY`."""
    stone_count: int
    is_won: bool
    """Whether the last stone won the game."""


class StoneGame(Game[State]):
    """An action is an empty cell, ``size * row + column``, and its name counts from a1 at the top left."""

    size: int
    observation_range = (0, 1)

    def initial(self) -> State:
        return State((EMPTY,) * self.action_count, 0, False)

    def player(self, state: State) -> int:
        return state.stone_count % 2

    def actions(self, state: State) -> list[int]:
        return [cell for cell, stone in enumerate(state.board) if stone == EMPTY and not state.is_won]

    def is_on_board(self, row: int, column: int) -> bool:
        return 0 <= row < self.size and 0 <= column < self.size

    def is_over(self, state: State) -> bool:
        return state.is_won or state.stone_count == self.action_count

    def reward(self, state: State, seat: int) -> int:
        if not state.is_won:
            return 0
        return -1 if seat == self.player(state) else 1

    def search_depth(self, state: State) -> int:
        return 2

    def random_action(self, state: State, bits: int) -> int:
        skip_count, cell = to_bounded_int(bits, self.action_count - state.stone_count), 0
        # Blocks of a constant length are scanned with no unpredictable branch.
        for _ in range(self.action_count // BLOCK_LENGTH):
            empty_count = state.board[cell : cell + BLOCK_LENGTH].count(EMPTY)
            if empty_count > skip_count:
                break
            skip_count, cell = skip_count - empty_count, cell + BLOCK_LENGTH
        for stone in state.board[cell : cell + BLOCK_LENGTH]:
            skip_count -= stone == EMPTY
            cell += skip_count >= 0
        return cell

    def encode_stones(self, state: State, seat: int, plane_count: int) -> NDArray[np.int8]:
        """Return planes of the stones of `seat` and of its opponent, followed by planes of zeros."""
        planes = np.zeros((plane_count, self.size, self.size), np.int8)
        for cell, stone in enumerate(state.board):
            if stone != EMPTY:
                planes[seat if stone > 0 else 1 - seat, cell // self.size, cell % self.size] = 1
        return planes

    def format_rows(self, state: State) -> list[str]:
        """Return a string for each row, with ``X`` for seat 0, ``O`` for seat 1 and ``.`` if empty."""
        symbols = "".join("X" if stone > 0 else "O" if stone < 0 else "." for stone in state.board)
        return [symbols[start : start + self.size] for start in range(0, len(symbols), self.size)]

    def render(self, state: State) -> str:
        lines = [
            f"{' ' * int(2 * self.row_offset * index)}{index + 1:>2} {' '.join(row)}"
            for index, row in enumerate(self.format_rows(state))
        ]
        return "\n".join([f"   {' '.join(COLUMN_LETTERS[: self.size])}", *lines])

    def action_name(self, action: int) -> str:
        return f"{COLUMN_LETTERS[action % self.size]}{action // self.size + 1}"
