"""Gomoku. An action is a cell, ``size * row + column``; Black (X) is seat 0."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.display import Cell, Tile
from arena.errors import check_range

from .stone_game import EMPTY, State, StoneGame

LINE_LENGTH = 5
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


class Features(NamedTuple):
    """Counts of the windows of five cells that hold stones of one seat only: its own minus the opponent's."""

    ones: int
    twos: int
    threes: int
    fours: int
    mover_threes: int
    """The threes of the seat to move, which it can extend at once; negative if that is the opponent."""
    mover_fours: int
    """Likewise its fours, each of which is a win."""


@dataclass(frozen=True)
class Gomoku(StoneGame):
    """Five or more stones in a row win.

    Args:
        size: The number of rows and of columns, from 5 to 25.

    Raises:
        InputError: `size` is out of range.
    """

    size: Annotated[int, "rows and columns"] = 15

    compiled = True
    # Learned by: arena tune gomoku:size=9 --agent alphabeta:depth=2 --generations 8 -r 15
    weights = {
        "ones": 27.3,
        "twos": 86.1,
        "threes": 297,
        "fours": 2000,
        "mover_threes": 43.2,
        "mover_fours": 77.1,
    }
    tiles = {"X": Tile("disc", "#14171f"), "O": Tile("disc", "#fbf8f2"), ".": Tile("dot", "#a67c3d")}
    background = "#d9b06c"

    def __post_init__(self) -> None:
        check_range("size", self.size, LINE_LENGTH, 25)
        object.__setattr__(self, "action_count", self.size**2)

    def count_run(self, state: State, stone: int, row: int, column: int, down: int, right: int) -> int:
        """Count the consecutive cells that hold `stone` in one direction from a cell, which is excluded."""
        length, row, column = 0, row + down, column + right
        while self.is_on_board(row, column) and state.board[row * self.size + column] == stone:
            length, row, column = length + 1, row + down, column + right
        return length

    def measure_longest_line(self, state: State, stone: int, cell: int) -> int:
        """Return the length of the longest line that playing `stone` on `cell` would make."""
        row, column = divmod(cell, self.size)
        longest = 0
        for down, right in DIRECTIONS:
            forward = self.count_run(state, stone, row, column, down, right)
            longest = max(longest, forward + 1 + self.count_run(state, stone, row, column, -down, -right))
        return longest

    def play(self, state: State, action: int) -> State:
        board, stone = list(state.board), 1 - 2 * self.player(state)
        board[action] = stone
        is_won = self.measure_longest_line(state, stone, int(action)) >= LINE_LENGTH
        return State(tuple(board), state.stone_count + 1, is_won)

    def count_windows(self, state: State, stone: int) -> list[int]:
        """Return, at index n, the number of windows that hold n of `stone` and none of the opponent's."""
        counts = [0] * (LINE_LENGTH + 1)
        for cell in range(self.action_count):
            if state.board[cell] != stone:
                continue
            row, column = divmod(cell, self.size)
            for down, right in DIRECTIONS:
                # Each window is counted at its first stone, so only empty cells may precede `cell` in it.
                empty_before = self.count_run(state, EMPTY, row, column, -down, -right)
                stone_count = 0
                for offset in range(LINE_LENGTH):
                    last_row, last_column = row + offset * down, column + offset * right
                    if not self.is_on_board(last_row, last_column):
                        break
                    last_stone = state.board[last_row * self.size + last_column]
                    if last_stone == -stone:
                        break
                    stone_count += last_stone == stone
                    counts[stone_count] += empty_before + offset + 1 >= LINE_LENGTH
        return counts

    def features(self, state: State, seat: int) -> Features:
        mover_stone, sign = 1 - 2 * self.player(state), 1 if seat == self.player(state) else -1
        mover, opponent = self.count_windows(state, mover_stone), self.count_windows(state, -mover_stone)
        return Features(
            sign * (mover[1] - opponent[1]),
            sign * (mover[2] - opponent[2]),
            sign * (mover[3] - opponent[3]),
            sign * (mover[4] - opponent[4]),
            sign * mover[3],
            sign * mover[4],
        )

    def priority(self, state: State, action: int) -> int:
        """Order the cells by the longest lines that they make and block."""
        stone = 1 - 2 * self.player(state)
        own_length = self.measure_longest_line(state, stone, action)
        return 3 * own_length + 2 * self.measure_longest_line(state, -stone, action)

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return two planes: the stones of `seat`, then those of its opponent."""
        return self.encode_stones(state, seat, 2)

    def board(self, state: State) -> list[str]:
        return self.format_rows(state)

    def locate_action(self, state: State, action: int) -> list[list[Cell]]:
        return [[divmod(action, self.size)]]
