"""Breakthrough on a two-dimensional NumPy array."""

from typing import NamedTuple

import numpy as np

import arena

SIZE = 6
FORWARD = {0: 1, 1: -1}


class State(NamedTuple):
    board: np.ndarray
    seat: int


class Features(NamedTuple):
    material: int


class Breakthrough(arena.Game):
    compiled = True
    action_count = 3 * SIZE * SIZE

    def initial(self):
        board = np.zeros((SIZE, SIZE), np.int8)
        board[:2], board[-2:] = 1, 2
        return State(board, 0)

    def player(self, state):
        return state.seat

    def actions(self, state):
        actions = []
        for row in range(SIZE):
            for column in range(SIZE):
                if state.board[row, column] != state.seat + 1:
                    continue
                for offset in (-1, 0, 1):
                    y, x = row + FORWARD[state.seat], column + offset
                    if 0 <= x < SIZE and state.board[y, x] in ((0, 2 - state.seat) if offset else (0,)):
                        actions.append(3 * (row * SIZE + column) + offset + 1)
        return actions

    def play(self, state, action):
        cell, offset = divmod(action, 3)
        row, column = divmod(cell, SIZE)
        board = state.board.copy()
        board[row, column], board[row + FORWARD[state.seat], column + offset - 1] = 0, state.seat + 1
        return State(board, 1 - state.seat)

    def is_over(self, state):
        return bool((state.board[-1] == 1).any() or np.any(state.board[0] == 2)) or not self.actions(state)

    def reward(self, state, seat):
        return -1 if seat == state.seat else 1

    def features(self, state, seat):
        return Features(np.count_nonzero(state.board == seat + 1) - np.sum(state.board == 2 - seat))
