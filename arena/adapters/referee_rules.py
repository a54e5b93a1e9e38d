"""Compiled rules for an interpreted game loop, at the cost of one kernel call for each move."""

import copy

from ..compiler.kernel import bind_kernel
from ..core.game import Game


def compile_referee_rules[State](game: Game[State]) -> Game[State]:
    """A copy of the compiled `game` whose `allows_action` and `play` run a kernel."""
    transitions, referee_game = _Transitions(game), copy.copy(game)
    vars(referee_game).update(allows_action=transitions.allows_action, play=transitions.play)
    return referee_game


class _Transitions[State]:
    """Plays an action while testing it, and keeps the successor, which the loop asks for next."""

    def __init__(self, game: Game[State]) -> None:
        self._action_count = game.action_count
        self._state = self._child = game.initial()
        self._action = -1
        self._kernel = bind_kernel(_play_if_legal, game, self._state, 0, compiled=True)

    def allows_action(self, state: State, action: int) -> bool:
        is_legal: bool = 0 <= action < self._action_count
        if is_legal:
            is_legal, self._child = self._kernel(state, action)
            self._state, self._action = state, action
        return is_legal

    def play(self, state: State, action: int) -> State:
        if state is not self._state or action != self._action:
            self.allows_action(state, action)
        return self._child


def _play_if_legal[State](game: Game[State], state: State, action: int) -> tuple[bool, State]:
    if game.allows_action(state, action):
        return True, game.play(state, action)
    return False, state
