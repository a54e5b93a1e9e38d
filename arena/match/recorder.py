"""Buffers of moves and results, which compiled and interpreted code both write."""

from collections.abc import Sequence
from math import isfinite, nan

import numpy as np

from ..compiler.kernel import allocate_buffer
from ..core.game import Game
from .adjudication import Adjudicator
from .forfeits import compute_forfeit_reward
from .game_loop import MAX_GAME_PLIES
from .player import MoveRecord, MoveReply

MAX_GAMES = 16_384
MAX_OPENING_PLIES = 1000
MAX_MOVES = 500_000
"""No pair starts once this many moves are recorded, and there is capacity for one more of any length."""

SEAT, ACTION, NODES, DEPTH = range(4)
VALUE, SECONDS = range(2)
REWARD, SCORE = range(2)
GAME_COUNT, MOVE_COUNT, GAME_START = range(3)


class GameRecorder:
    """Each table column is a row of an array, so that it needs no transposition."""

    def __init__(self, seat_count: int) -> None:
        capacity = MAX_MOVES + seat_count * (MAX_OPENING_PLIES + MAX_GAME_PLIES)
        self.move_ints = allocate_buffer(4, capacity)
        self.move_floats = allocate_buffer(2, capacity, dtype=np.float64)
        self.actions = np.asarray(self.move_ints)[ACTION].data
        self.replies: dict[int, MoveReply] = {}
        """By row, only for moves with a note, setup time, a built-in search, or a different node count."""
        self.plies = allocate_buffer(MAX_GAMES)
        self.is_adjudicated = allocate_buffer(MAX_GAMES)
        self.seat_floats = allocate_buffer(2, MAX_GAMES, seat_count, dtype=np.float64)
        # Counters are in an array too: compiled code shares arrays with Python, but copies numbers.
        self.counters = allocate_buffer(3)

    @property
    def game_count(self) -> int:
        return self.counters[GAME_COUNT]

    @property
    def move_count(self) -> int:
        return self.counters[MOVE_COUNT]

    @property
    def is_full(self) -> bool:
        return self.move_count >= MAX_MOVES

    def get_history(self) -> Sequence[int]:
        """A view of the current game's actions and chance outcomes."""
        history: Sequence[int] = self.actions[self.counters[GAME_START] : self.counters[MOVE_COUNT]]
        return history

    def get_last_reward(self, seat: int) -> float:
        """The reward of `seat` in the game that ended last."""
        return self.seat_floats[REWARD, self.game_count - 1, seat]

    def clear(self) -> None:
        self.replies.clear()
        self.counters[GAME_COUNT] = self.counters[MOVE_COUNT] = self.counters[GAME_START] = 0

    def record_move(self, seat: int, move: MoveRecord) -> None:
        ints, floats, row = self.move_ints, self.move_floats, self.counters[MOVE_COUNT]
        ints[SEAT, row] = seat
        ints[ACTION, row], ints[NODES, row], ints[DEPTH, row], floats[VALUE, row], floats[SECONDS, row] = move
        self.counters[MOVE_COUNT] = row + 1

    def record_result[State](self, game: Game[State], state: State) -> None:
        for seat in range(game.seats):
            reward = float(game.reward(state, seat))
            if not isfinite(reward):
                raise ValueError("reward() must return a finite number")
            self._record_seat(seat, reward, float(game.score(state, seat)))
        self._end_game(False)

    def record_adjudication[State](
        self, game: Game[State], state: State, adjudicator: Adjudicator[State]
    ) -> None:
        for seat in range(game.seats):
            reward = adjudicator.compute_reward(game, state, seat)
            self._record_seat(seat, reward, adjudicator.compute_score(game, state, seat))
        self._end_game(True)

    def record_forfeit(self, seat_count: int, forfeiting_seat: int) -> None:
        for seat in range(seat_count):
            self._record_seat(seat, compute_forfeit_reward(seat, forfeiting_seat, seat_count), nan)
        self._end_game(False)

    def _record_seat(self, seat: int, reward: float, score: float) -> None:
        self.seat_floats[REWARD, self.game_count, seat] = reward
        self.seat_floats[SCORE, self.game_count, seat] = score

    def _end_game(self, is_adjudicated: bool) -> None:
        self.is_adjudicated[self.game_count] = int(is_adjudicated)
        self.plies[self.game_count] = self.move_count - self.counters[GAME_START]
        self.counters[GAME_COUNT] += 1
        self.counters[GAME_START] = self.move_count
