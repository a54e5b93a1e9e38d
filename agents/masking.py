"""Masks the states that an agent receives, so that it cannot act on hidden information."""

from arena.core.agent import ActionSelector, validate_decision_state
from arena.core.game import Game


class MaskingSelector[State]:
    """Passes to `selector` only what the seat to move can see."""

    def __init__(self, game: Game[State], selector: ActionSelector[State]) -> None:
        self.game, self.selector = game, selector

    def select_action(self, state: State, seed: int) -> int:
        return self.selector.select_action(self.game.mask_state(state, self.game.player(state)), seed)


def mask_selector[State](game: Game[State], selector: ActionSelector[State]) -> ActionSelector[State]:
    """Return `selector`, wrapped in a `MaskingSelector` if `game` hides information."""
    return MaskingSelector(game, selector) if game.hides_information else selector


def mask_decision_state[State](game: Game[State], state: State) -> State:
    """Return `state` as the seat to move sees it.

    Raises:
        InputError: If `state` is terminal or a chance node.
    """
    validate_decision_state(game, state)
    return game.mask_state(state, game.player(state)) if game.hides_information else state
