"""The one game loop. It is compiled when the game and everything that it calls can be."""

from math import nan
from typing import Protocol

from ..core.game import Game
from ..core.playout import sample_chance_outcome
from ..core.rules import CHANCE
from .player import UNKNOWN, MoveRecord

MAX_GAME_PLIES = 200_000


class MoveSource[State](Protocol):
    """The moves of a game's seats."""

    def is_external(self, seat: int) -> bool:
        """Whether the loop returns on the turn of `seat`, whose action its caller then plays."""

    def select_move(self, game: Game[State], state: State, seat: int, seed: int) -> MoveRecord: ...

    def raise_illegal_action(self, game: Game[State], state: State, seat: int, action: int) -> None: ...


class SeedSource(Protocol):
    """The random streams of one game."""

    def take_chance_seed(self) -> int: ...

    def take_move_seed(self) -> int: ...


class MoveListener(Protocol):
    def record_move(self, seat: int, move: MoveRecord) -> None:
        """Called for each legal move and chance outcome, before it is played."""


def advance_game[State](
    game: Game[State], state: State, moves: MoveSource[State], seeds: SeedSource, listener: MoveListener
) -> State:
    """Play from `state` until the game is over or an external seat is to move, and return that state."""
    ply_count = 0
    while not game.is_over(state):
        if ply_count == MAX_GAME_PLIES:
            raise ValueError("the game has not ended after 200,000 moves; give it a rule that ends it")
        seat = game.player(state)
        if seat == CHANCE:
            outcome = sample_chance_outcome(game, state, seeds.take_chance_seed())
            move = MoveRecord(outcome, UNKNOWN, UNKNOWN, nan, nan)
        elif not 0 <= seat < game.seats:
            raise ValueError("player() returned a seat that the game does not have")
        elif moves.is_external(seat):
            break
        else:
            move = moves.select_move(game, state, seat, seeds.take_move_seed())
            if not game.allows_action(state, move.action):
                moves.raise_illegal_action(game, state, seat, move.action)
        listener.record_move(seat, move)
        state = game.play(state, move.action)
        ply_count += 1
    return state
