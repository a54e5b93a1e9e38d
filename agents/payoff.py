"""The value of a terminal state that a search maximises."""

from collections import deque

from arena.core.game import Game
from arena.core.playout import iterate_playout

from .rollout import MAX_ROLLOUT_PLIES

MAX_SCALE_PLAYOUTS = 64
MAX_SCALE_PLIES = 20_000
"""No further playout starts after this many plies in total."""


class RewardPayoff:
    """The reward, from -1 to 1."""

    def get_value[State](self, game: Game[State], state: State, seat: int) -> float:
        return game.reward(state, seat)

    def estimate_scale[State](self, game: Game[State]) -> float:
        """Return half the range of the payoff."""
        return 1.0


class ScorePayoff:
    """The score, in the game's own units."""

    def get_value[State](self, game: Game[State], state: State, seat: int) -> float:
        return game.score(state, seat)

    def estimate_scale[State](self, game: Game[State]) -> float:
        """Return half the range of the payoff in a fixed set of random playouts, or 1 if it is constant."""
        scores, ply_count = [], 0
        for seed in range(MAX_SCALE_PLAYOUTS):
            states = iterate_playout(game, game.initial(), seed, MAX_ROLLOUT_PLIES)
            ((ply, state),) = deque(enumerate(states), 1)
            scores += [float(game.score(state, seat)) for seat in range(game.seats)]
            ply_count += ply
            if ply_count > MAX_SCALE_PLIES:
                break
        return (max(scores) - min(scores)) / 2 or 1.0


def create_payoff[State](game: Game[State]) -> RewardPayoff | ScorePayoff:
    """Select the score for a game of hidden information that is ranked by score, and otherwise the reward."""
    return ScorePayoff() if game.hides_information and game.ranked_by == "score" else RewardPayoff()
