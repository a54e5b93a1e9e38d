"""Four in a row on columns that grow, with `_replace` and a winner that may be None."""

from typing import NamedTuple

import arena

WIDTH, HEIGHT = 7, 6


class State(NamedTuple):
    columns: tuple = ((),) * WIDTH
    seat: int = 0
    winner: int | None = None


class FourInARow(arena.Game):
    compiled = True
    action_count = WIDTH

    def initial(self):
        return State()

    def player(self, state):
        return state.seat

    def actions(self, state):
        return [x for x, column in enumerate(state.columns) if len(column) < HEIGHT]

    def get_cell(self, columns, x, y):
        if 0 <= x < WIDTH and 0 <= y < len(columns[x]):
            return columns[x][y]
        return None

    def play(self, state, action):
        columns = list(state.columns)
        columns[action] += (state.seat,)
        y = len(columns[action]) - 1
        has_won = any(
            all(self.get_cell(columns, action + i * dx, y + i * dy) == state.seat for i in range(i0, i0 + 4))
            for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]
            for i0 in range(-3, 1)
        )
        winner = state.seat if has_won else None
        return state._replace(columns=tuple(columns), seat=1 - state.seat, winner=winner)

    def is_over(self, state):
        return state.winner is not None or not self.actions(state)

    def reward(self, state, seat):
        if state.winner is None:
            return 0
        return 1 if state.winner == seat else -1
