"""Random opening moves, which the games of a pair share."""

from math import nan

from ..core.game import Game
from ..core.rng import get_random_bits
from .adjudication import Adjudicator
from .player import OPENING, UNKNOWN, MoveRecord
from .seeds import OPENING_STREAM

MAX_ATTEMPTS = 16


class RandomOpening[State]:
    """A `MoveSource` that plays up to `length` random moves, none of which ends the game, before `moves`."""

    def __init__(self, moves: Adjudicator[State], length: int) -> None:
        self.moves, self.length = moves, length
        self.start_game(0)

    def start_game(self, game_seed: int) -> None:
        self.stream = get_random_bits(game_seed, OPENING_STREAM)
        self.move_count = 0
        self.moves.start_game()

    def is_external(self, seat: int) -> bool:
        return self.move_count >= self.length and self.moves.is_external(seat)

    def select_move(self, game: Game[State], state: State, seat: int, seed: int) -> MoveRecord:
        if self.move_count < self.length:
            move_stream = get_random_bits(self.stream, self.move_count)
            for attempt in range(MAX_ATTEMPTS):
                action = game.random_action(state, get_random_bits(move_stream, attempt))
                if not game.is_over(game.play(state, action)):
                    self.move_count += 1
                    return MoveRecord(action, OPENING, UNKNOWN, nan, nan)
            self.move_count = self.length
        return self.moves.select_move(game, state, seat, seed)

    def raise_illegal_action(self, game: Game[State], state: State, seat: int, action: int) -> None:
        self.moves.raise_illegal_action(game, state, seat, action)
