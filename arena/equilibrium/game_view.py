"""What the equilibrium solvers read from a game, apart from its rules: information sets and payoffs."""

from collections.abc import Hashable

from ..core.game import Game
from ..core.primitives import wrap
from ..core.state_hash import hash_state, to_hashable

MAX_PLIES = 500
"""The solvers recurse once for each ply."""


class GameView[State]:
    """A compiled game, with a 64-bit key for each information set."""

    def __init__(self, game: Game[State]) -> None:
        self.game = game
        self.uses_score = game.ranked_by == "score"

    def get_key(self, state: State, seat: int) -> int:
        return wrap(hash_state(self.game.mask_state(state, seat)) + seat)

    def get_payoff(self, state: State, seat: int) -> float:
        if self.uses_score:
            return float(self.game.score(state, seat))
        return float(self.game.reward(state, seat))


class InterpretedGameView[State](GameView[State]):
    """Numbers the masked states, since `hash_state` is not stable for states that hold arbitrary objects."""

    def __init__(self, game: Game[State]) -> None:
        super().__init__(game)
        self._keys: dict[Hashable, int] = {}

    def get_key(self, state: State, seat: int) -> int:
        return self._keys.setdefault(identify_information_set(self.game, state, seat), len(self._keys))


def create_game_view[State](game: Game[State]) -> GameView[State]:
    return GameView(game) if game.compiled else InterpretedGameView(game)


def identify_information_set[State](game: Game[State], state: State, seat: int) -> Hashable:
    """Return a value that is equal for exactly the states that `seat` cannot distinguish."""
    return seat, to_hashable(game.mask_state(state, seat))
