"""The argument of a user's ``act(turn)``."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.agent import Clock
from ..core.game import Game
from ..core.history import History
from ..core.notation import create_start_state
from ..core.state_hash import are_states_equal
from ..errors import InputError
from ..utils.stopwatch import stopwatch

_SEED_MULTIPLIER = 0x9E3779B97F4A7C15F39CC0605CEDC835
"""Odd, and 128 bits long: it maps consecutive seeds to distant points of the generator's cycle."""


class Turn[State = Any]:
    """The position in which an agent has to move. Arena creates it.

    Attributes:
        game: The game. Each call of ``game.play`` counts as a node.
        state: The current state, masked for the agent's seat.
        player: The agent's seat.
        actions: The legal actions, in a list that the agent may modify.
        seed: A non-negative int that is fixed for this move of this game, for another agent's ``decide``.
        clock: The time limits when the move began.
    """

    def __init__(
        self,
        game: Game[State],
        state: State,
        history: History | None,
        seed: int,
        clock: Clock,
        rng: np.random.Generator,
        start_position: str | None = None,
    ) -> None:
        self.game = game
        self.state = state
        self.player = game.player(state)
        self.actions = list(game.actions(state))
        self._history, self._start_position = history, start_position
        self.seed = seed % 2**64
        self.clock = clock
        self._rng, self._rng_seed, self._is_seeded = rng, seed, False
        self._deadline = stopwatch.read() + clock.time_left

    @property
    def time_left(self) -> float:
        """Seconds from now until this move times out."""
        return self._deadline - stopwatch.read()

    @cached_property
    def start_state(self) -> State:
        """The state at which `history` starts: the initial one, unless the game began from a position."""
        return create_start_state(self.game, self._start_position)

    @cached_property
    def history(self) -> list[int | None]:
        """The actions and chance outcomes of the game so far, with None for each that this seat did not see.

        Raises:
            InputError: The agent's ``decide`` was called directly, in a state other than the initial one.
        """
        if self._history is None and not are_states_equal(self.state, self.start_state):
            raise InputError("turn.history is unknown; call agent.set_history(actions) before agent.decide")
        return list(self._history or ())

    @cached_property
    def observation(self) -> NDArray[Any]:
        """The state as an array, from the agent's seat."""
        return self.game.observe(self.state, self.player)

    @property
    def rng(self) -> np.random.Generator:
        """A generator seeded for this move."""
        if not self._is_seeded:
            self._is_seeded = True
            # Setting a generator's state is several times faster than creating a generator.
            product = (self._rng_seed * _SEED_MULTIPLIER) % 2**128
            self._rng.bit_generator.state = {
                "bit_generator": "PCG64",
                "state": {"state": product ^ product >> 64, "inc": _SEED_MULTIPLIER},
                "has_uint32": 0,
                "uinteger": 0,
            }
        return self._rng
