"""The uniform random agent."""

from dataclasses import dataclass

from arena.core.agent import NO_CLOCK, ActionSelector, Agent, Clock, Decision
from arena.core.game import Game
from arena.core.rng import mix64

from .masking import mask_decision_state, mask_selector


class RandomSelector[State]:
    """The `ActionSelector` of `Random`."""

    def __init__(self, game: Game[State]) -> None:
        self.game = game

    def select_action(self, state: State, seed: int) -> int:
        return self.game.random_action(state, mix64(~seed))


@dataclass(frozen=True)
class Random(Agent):
    """Selects a legal action uniformly at random."""

    trusted = instant = True

    def create_selector[State](self, game: Game[State]) -> ActionSelector[State]:
        return mask_selector(game, RandomSelector(game))

    def get_action_probabilities[State](self, game: Game[State], state: State) -> dict[int, float]:
        """Give each legal action the same probability.

        Args:
            game: The game being played.
            state: A state in which a seat is to move.

        Returns:
            The probability of each legal action.
        """
        actions = list(game.actions(state))
        return dict.fromkeys(actions, 1 / len(actions))

    def decide[State](
        self, game: Game[State], state: State, seed: int = 0, clock: Clock = NO_CLOCK
    ) -> Decision:
        """Choose a random legal action.

        Args:
            game: The game being played.
            state: A state in which a seat is to move.
            seed: Determines the action.
            clock: Ignored.

        Returns:
            A decision with one node, depth 0 and no value.

        Raises:
            InputError: If `state` is terminal or is a chance node.
        """
        state = mask_decision_state(game, state)
        return Decision(RandomSelector(game).select_action(state, int(seed)), None, 1, 0)
