"""Reversi on a tuple of rows, with a frozen dataclass as its state."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import arena

SIZE = 6
PASS = SIZE * SIZE
STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


@dataclass(frozen=True)
class State:
    rows: tuple
    seat: int = 0
    pass_count: int = 0

    @property
    def stone(self):
        return self.seat + 1


class Features(NamedTuple):
    stones: int


def list_flips(rows, row, column, stone):
    flips = []
    for down, right in STEPS:
        line, y, x = [], row + down, column + right
        while 0 <= y < SIZE and 0 <= x < SIZE and rows[y][x] == 3 - stone:
            line.append((y, x))
            y, x = y + down, x + right
        if line and 0 <= y < SIZE and 0 <= x < SIZE and rows[y][x] == stone:
            flips += line
    return flips


class Reversi(arena.Game):
    compiled = True
    action_count = PASS + 1

    def initial(self):
        rows = [[0] * SIZE for _ in range(SIZE)]
        rows[2][2] = rows[3][3] = 2
        rows[2][3] = rows[3][2] = 1
        return State(tuple(map(tuple, rows)))

    def player(self, state):
        return state.seat

    def actions(self, state):
        return [
            row * SIZE + column
            for row in range(SIZE)
            for column in range(SIZE)
            if not state.rows[row][column] and list_flips(state.rows, row, column, state.stone)
        ] or [PASS]

    def play(self, state, action):
        if action == PASS:
            return replace(state, seat=1 - state.seat, pass_count=state.pass_count + 1)
        row, column = divmod(action, SIZE)
        rows = [list(each) for each in state.rows]
        for y, x in [(row, column), *list_flips(state.rows, row, column, state.stone)]:
            rows[y][x] = state.stone
        return State(rows=tuple(tuple(each) for each in rows), seat=1 - state.seat)

    def is_over(self, state):
        return state.pass_count == 2 or all(0 not in row for row in state.rows)

    def score(self, state, seat):
        return sum(row.count(seat + 1) - row.count(2 - seat) for row in state.rows)

    def features(self, state, seat):
        return Features(self.score(state, seat))

    def reward(self, state, seat):
        return max(-1, min(1, self.score(state, seat)))
