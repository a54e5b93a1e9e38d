"""Chance sampling and random playouts."""

from collections.abc import Iterator

from .rng import get_random_bits, to_uniform_float
from .rules import CHANCE, Rules


def sample_chance_outcome[State](game: Rules[State], state: State, bits: int) -> int:
    """The chance outcome that the random `bits` select."""
    threshold, cumulative, selected = to_uniform_float(bits), 0.0, -1
    for outcome, probability in game.chances(state):
        if probability > 0 and cumulative <= threshold:
            selected = outcome
        cumulative += probability
    if abs(cumulative - 1) > 1e-6:
        raise ValueError("the probabilities from chances() must add up to 1")
    return selected


def sample_action[State](game: Rules[State], state: State, bits: int) -> int:
    """A chance outcome at a chance node, and otherwise a uniformly random legal action."""
    if game.player(state) == CHANCE:
        return sample_chance_outcome(game, state, bits)
    return game.random_action(state, bits)


def iterate_playout[State](game: Rules[State], state: State, seed: int, max_states: int) -> Iterator[State]:
    """Yield `state` and its successors under random play, up to the terminal state or `max_states`."""
    for ply in range(max_states):
        yield state
        if game.is_over(state):
            return
        state = game.play(state, sample_action(game, state, get_random_bits(seed, ply)))
