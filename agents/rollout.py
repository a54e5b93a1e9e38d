"""Random playouts that count their nodes against a budget."""

from arena.core.game import Game
from arena.core.playout import sample_action
from arena.core.rng import get_random_bits

from .budget import Budget

MAX_ROLLOUT_PLIES = 200_000


def run_rollout[State](game: Game[State], state: State, seed: int, budget: Budget) -> State:
    """Play random actions from `state` until the game ends or `budget` runs out; return the last state."""
    for ply in range(MAX_ROLLOUT_PLIES):
        if game.is_over(state) or not budget.count_node():
            return state
        state = game.play(state, sample_action(game, state, get_random_bits(seed, ply)))
    raise ValueError("a random game has not ended after 200,000 moves; give the game a rule that ends it")
