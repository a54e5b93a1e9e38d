"""Checks that an agent's search passes only legal actions to `play`, which does not check them itself."""

import contextlib
import random
import reprlib
import sys
from time import perf_counter

from ..adapters.counting_game import NodeCountingGame
from ..adapters.user_agent import UserAgent
from ..core.agent import Clock
from ..core.game import Game
from ..core.history import HistoryMasker
from ..core.notation import list_legal_actions
from ..loading.descriptor import Descriptor
from .check_result import format_location

GAME_COUNT = 10
CHECK_SECONDS = 2.0
MOVE_SECONDS = 0.05
"""A longer search is interrupted, so that the check reaches the late positions of a game."""


class _IllegalPlay(BaseException):
    """Not an `Exception`, which the agent might catch."""


class _SearchInterrupt(BaseException):
    pass


class _LegalityCheckingGame[State](NodeCountingGame[State]):
    def __init__(self, game: Game[State]) -> None:
        super().__init__(game)
        self.deadline = 0.0

    def play(self, state: State, action: int) -> State:
        if perf_counter() > self.deadline:
            raise _SearchInterrupt
        game = self.wrapped_game
        if action not in (legal_actions := list_legal_actions(game, state)):
            caller = sys._getframe(1)
            cause = (
                f"the legal actions are {reprlib.repr(legal_actions)}"
                if legal_actions
                else "the game is over"
            )
            raise _IllegalPlay(
                f"{format_location(caller.f_code, caller.f_lineno)}: play received the action {action}, "
                f"but {cause} in this state:\n{game.render(state)}"
            )
        return super().play(state, action)


def find_illegal_play(descriptor: Descriptor, game_descriptor: Descriptor, clock: Clock) -> str:
    """Describe the first illegal call of `play` in a few games against random moves, if there is one."""
    game, deadline = game_descriptor.make_game(), perf_counter() + CHECK_SECONDS
    try:
        for seed in range(GAME_COUNT):
            # The refereed games report any other failure.
            with contextlib.suppress(Exception, SystemExit):
                _play_checked_game(descriptor, game.variant(seed), seed, clock, deadline)
    except _IllegalPlay as error:
        return str(error)
    return ""


def _play_checked_game[State](
    descriptor: Descriptor, game: Game[State], seed: int, clock: Clock, deadline: float
) -> None:
    rng, state = random.Random(seed), game.initial()
    agent: UserAgent | None = None
    proxy = _LegalityCheckingGame(game)
    history: list[int] = []
    masker = HistoryMasker()
    while (legal_actions := list_legal_actions(game, state)) and perf_counter() < deadline:
        action = rng.choice(legal_actions)
        if game.player(state) == seed % game.seats:
            if agent is None:
                if not isinstance(instance := descriptor.make_agent(), UserAgent):
                    return
                agent = instance
                agent.prepare(game)
                agent.use_counting_game(proxy)
            proxy.deadline = perf_counter() + MOVE_SECONDS
            agent.set_history(masker.mask(game, game.player(state), history))
            try:
                action = agent.decide(game, state, rng.getrandbits(63), clock).action
            except _SearchInterrupt:
                agent = None  # Its attributes may be inconsistent.
        if action not in legal_actions:
            return
        state = game.play(state, action)
        history.append(action)
