"""Tic-tac-toe. An action is a cell, ``3 * row + column``; X is seat 0."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.bitboards import format_plane_rows, unpack_bit_planes
from arena.core.display import Cell, Tile
from arena.core.game import Game
from arena.core.primitives import lowest_bit, popcount

CELLS = np.arange(9).reshape(3, 3)
# One octal digit per row; the top row is the least significant.
FULL_BOARD = 0o777
LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
HAS_LINE = np.array([any(marks & line == line for line in LINES) for marks in range(FULL_BOARD + 1)])
OPEN_LINE_COUNTS = np.array([sum(not marks & line for line in LINES) for marks in range(FULL_BOARD + 1)])


class State(NamedTuple):
    """Each seat's marks, one bit per cell. `mover` is the seat to move."""

    mover: int
    opponent: int


class Features(NamedTuple):
    open_lines: int
    """The number of lines without an opponent's mark, minus the number without one of this seat."""


@dataclass(frozen=True)
class TicTacToe(Game[State]):
    """Three in a row on a 3 x 3 board."""

    action_count = 9
    compiled = True
    observation_range = (0, 1)
    tiles = {"X": Tile("cross", "#d1495b"), "O": Tile("ring", "#00798c"), ".": Tile("dot", "#cfc6b8")}

    def initial(self) -> State:
        return State(0, 0)

    def player(self, state: State) -> int:
        return popcount(state.mover | state.opponent) & 1

    def actions(self, state: State) -> Iterator[int]:
        empty = 0 if HAS_LINE[state.opponent] else FULL_BOARD ^ (state.mover | state.opponent)
        while empty:
            yield lowest_bit(empty)
            empty &= empty - 1

    def fill_action_mask(self, state: State, mask: NDArray[np.int8]) -> None:
        for cell in range(self.action_count):
            mask[cell] = ~(state.mover | state.opponent) >> cell & 1

    def play(self, state: State, action: int) -> State:
        return State(state.opponent, state.mover | 1 << int(action))

    def is_over(self, state: State) -> bool:
        return bool(HAS_LINE[state.opponent]) or state.mover | state.opponent == FULL_BOARD

    def reward(self, state: State, seat: int) -> int:
        if not HAS_LINE[state.opponent]:
            return 0
        return -1 if seat == self.player(state) else 1

    def get_marks(self, state: State, seat: int) -> tuple[int, int]:
        """Return the bitboards of `seat` and of its opponent."""
        return (state.mover, state.opponent) if seat == self.player(state) else (state.opponent, state.mover)

    def features(self, state: State, seat: int) -> Features:
        own, opponent = self.get_marks(state, seat)
        return Features(int(OPEN_LINE_COUNTS[opponent] - OPEN_LINE_COUNTS[own]))

    def search_depth(self, state: State) -> int:
        return 9 - popcount(state.mover | state.opponent)

    def key(self, state: State) -> int:
        return state.mover << 9 | state.opponent

    def priority(self, state: State, action: int) -> int:
        return -int(OPEN_LINE_COUNTS[1 << action])

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return two 3 x 3 planes: the marks of `seat`, then those of its opponent."""
        return unpack_bit_planes(self.get_marks(state, seat), CELLS)

    def board(self, state: State) -> list[str]:
        return format_plane_rows(self.observe(state, 0))

    def locate_action(self, state: State, action: int) -> list[list[Cell]]:
        return [[divmod(action, 3)]]
