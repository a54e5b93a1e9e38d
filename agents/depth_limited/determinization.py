"""The value of a root action: in the one true state, or averaged over sampled states."""

from math import inf

from arena.core.rng import get_random_bits
from arena.core.sampler import StateSampler

from .context import SearchContext


class TrueState[State]:
    """Searches the root state itself, in a game of perfect information."""

    def search_action(
        self, context: SearchContext[State], state: State, action: int, depth: int, alpha: float, seed: int
    ) -> float:
        """Return the value of `action`, searched to `depth`: exact if it exceeds `alpha`, else a bound."""
        return context.search_root_child(context.game.play(state, action), depth - 1, alpha)


class SampledStates[State]:
    """Searches full states that are sampled from a masked root state (perfect-information Monte Carlo)."""

    def __init__(self, sampler: StateSampler[State], sample_count: int) -> None:
        self.sampler, self.sample_count = sampler, sample_count

    def search_action(
        self, context: SearchContext[State], state: State, action: int, depth: int, alpha: float, seed: int
    ) -> float:
        """Return the mean value of `action`. All actions and passes share the samples of `seed`."""
        total = 0.0
        for index in range(self.sample_count):
            # The stream of `seed` itself orders the root moves.
            sample = self.sampler.sample_state(state, context.root_seat, get_random_bits(~seed, index))
            total += context.search_root_child(context.game.play(sample, action), depth - 1, -inf)
            if context.budget.exhausted:
                break
        return total / self.sample_count


type Determinization[State] = TrueState[State] | SampledStates[State]
