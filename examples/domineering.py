"""A new game: arena run -g examples/domineering.py:size=5 random alphabeta"""

from typing import NamedTuple

import arena


class State(NamedTuple):
    covered: int  # A bit for each cell.
    seat: int


class Features(NamedTuple):
    mobility: int


class Domineering(arena.Game):
    """Seat 0 places dominoes vertically and seat 1 horizontally; a seat with no legal move loses."""

    compiled = True  # Without this line the game runs as plain Python.

    def __init__(self, size=6):
        if not 2 <= size <= 7:
            raise arena.InputError(f"size must be from 2 to 7, not {size}")
        self.size, self.action_count = size, size * size

    def initial(self):
        return State(0, 0)

    def player(self, state):
        return state.seat

    def get_domino_mask(self, cell, seat):
        return 1 << cell | 1 << cell + (1 if seat else self.size)

    def can_place(self, covered, cell, seat):
        coordinate = cell % self.size if seat else cell // self.size
        return coordinate < self.size - 1 and not covered & self.get_domino_mask(cell, seat)

    def actions(self, state):
        return [cell for cell in range(self.action_count) if self.can_place(state.covered, cell, state.seat)]

    def play(self, state, action):
        return State(state.covered | self.get_domino_mask(action, state.seat), 1 - state.seat)

    def is_over(self, state):
        return len(self.actions(state)) == 0

    def reward(self, state, seat):
        return -1 if seat == state.seat else 1

    def features(self, state, seat):
        own, other = State(state.covered, seat), State(state.covered, 1 - seat)
        return Features(len(self.actions(own)) - len(self.actions(other)))

    def board(self, state):
        cells = "".join(".#"[state.covered >> cell & 1] for cell in range(self.action_count))
        return [cells[start : start + self.size] for start in range(0, len(cells), self.size)]
