"""Ends a game early, after a number of moves or when both agents' values agree on its result."""

from math import inf, nan
from typing import NamedTuple

from ..core.game import Game
from .game_loop import MAX_GAME_PLIES, MoveSource
from .player import MoveRecord

NO_VERDICT, DRAW = -2, -1
"""Any other verdict is the winner's seat."""


class AdjudicationRules(NamedTuple):
    """By default no game is adjudicated, since every comparison with NaN is false."""

    max_moves: int = MAX_GAME_PLIES + 1
    win_value: float = nan
    win_moves: int = 1
    draw_value: float = nan
    draw_moves: int = 1
    draw_after: int = 0


NO_ADJUDICATION = AdjudicationRules()


class Adjudicator[State]:
    """A `MoveSource` that makes every seat external, which stops the game loop, once `rules` end the game.

    Values are compared only in a game of two seats.
    """

    def __init__(self, game: Game[State], moves: MoveSource[State], rules: AdjudicationRules) -> None:
        self.moves = moves
        self.max_moves, self.draw_after = rules.max_moves, rules.draw_after
        self.win_value, self.win_moves = rules.win_value, rules.win_moves
        self.draw_value, self.draw_moves = rules.draw_value, rules.draw_moves
        self.is_ranked_by_score = game.ranked_by == "score"
        self.has_own_score = type(game).score is not Game.score
        self.start_game()

    def start_game(self) -> None:
        self.move_count, self.is_agreed = 0, False
        # The verdict that the latest moves all support, and how many of those moves each seat made.
        self.verdict, self.first_seat_count, self.second_seat_count = NO_VERDICT, 0, 0

    def is_external(self, seat: int) -> bool:
        return self.is_agreed or self.move_count >= self.max_moves or self.moves.is_external(seat)

    def select_move(self, game: Game[State], state: State, seat: int, seed: int) -> MoveRecord:
        move = self.moves.select_move(game, state, seat, seed)
        self.move_count += 1
        verdict = self._convert_to_verdict(seat, move.value)
        if verdict != self.verdict:
            self.verdict, self.first_seat_count, self.second_seat_count = verdict, 0, 0
        if verdict != NO_VERDICT:
            self.first_seat_count += 1 - seat
            self.second_seat_count += seat
            required_count = self.draw_moves if verdict == DRAW else self.win_moves
            self.is_agreed = min(self.first_seat_count, self.second_seat_count) >= required_count
        return move

    def raise_illegal_action(self, game: Game[State], state: State, seat: int, action: int) -> None:
        self.moves.raise_illegal_action(game, state, seat, action)

    def compute_reward(self, game: Game[State], state: State, seat: int) -> float:
        """The reward of `seat` in the unfinished `state` at which the game was stopped."""
        if self.is_agreed and self.verdict != DRAW:
            return 1.0 if seat == self.verdict else -1.0
        if not self.is_ranked_by_score or game.seats == 1:
            return 0.0
        lead = inf
        for other_seat in range(game.seats):
            if other_seat != seat:
                lead = min(lead, float(game.score(state, seat)) - float(game.score(state, other_seat)))
        return 1.0 if lead > 0 else -1.0 if lead < 0 else 0.0

    def compute_score(self, game: Game[State], state: State, seat: int) -> float:
        """The current score. In a game that defines none it is the reward, as in a finished game."""
        if self.has_own_score:
            return float(game.score(state, seat))
        return self.compute_reward(game, state, seat)

    def _convert_to_verdict(self, seat: int, value: float) -> int:
        """The verdict that a move's `value` supports. One that was not reported is NaN, and supports none."""
        if abs(value) >= self.win_value:
            return seat if value > 0 else 1 - seat
        if abs(value) <= self.draw_value and self.move_count > self.draw_after:
            return DRAW
        return NO_VERDICT
