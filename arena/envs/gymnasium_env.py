"""The Gymnasium environment: one seat learns, and an agent plays the others."""

import operator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..core.game import Game
from ..errors import InputError
from .base_env import METADATA, BaseEnv, Frame, create_observation_space
from .episodes import Episodes
from .opponents import OpponentFactory
from .runner import BatchSettings, EpisodeRunner

type Observation = NDArray[np.generic]


class GameEnv(gymnasium.Env[Observation, int], BaseEnv[int]):
    """A step plays the learner's action, then chance and the opponent until the learner's turn.

    The reward comes at the end. An illegal action ends the episode as a loss.

    Args:
        game: A spec, or a `Game` class or object.
        opponent: The agent in every other seat, as `make_agent` accepts it.
        seat: The learner's seat.
        render_mode: ``"ansi"``, ``"rgb_array"`` or None.
        **options: The game's options.

    Raises:
        InputError: An argument is invalid.
    """

    metadata = METADATA

    def __init__(
        self,
        game: object,
        opponent: object = "random",
        seat: int = 0,
        render_mode: str | None = None,
        **options: object,
    ) -> None:
        base_game, self.seat = self._set_up(game, options, seat, render_mode), int(seat)
        self.action_space = spaces.Discrete(base_game.action_count)  # type: ignore[assignment]
        self.observation_space = create_observation_space(base_game)
        settings = BatchSettings(OpponentFactory(opponent), self.seat, 1, Episodes.step_first, (0,))
        self._attach_runner(EpisodeRunner(base_game, settings))
        self._seed_source: np.random.Generator | None = None
        self._is_over = True

    @property
    def game(self) -> Game[Any]:
        return self._episodes.batch.get_game(0)

    @property
    def state(self) -> Any:
        return self._episodes.get_masked_state(0, self.seat)

    def reset(
        self, *, seed: int | None = None, options: dict[str, object] | None = None
    ) -> tuple[Observation, dict[str, object]]:
        super().reset(seed=seed)
        if seed is not None or self.np_random is not self._seed_source:
            self._seed_source = self.np_random
            self._episodes.seeds.reseed(0, self.np_random)
        self._episodes.terminated[0], self._is_over = True, False
        self._clear_trails([True])
        self._step = self._runner.get_step()
        self._step(0)
        return self._observation.copy(), {"action_mask": self._mask.copy(), "illegal": False}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, object]]:
        if self._is_over:
            raise gymnasium.error.ResetNeeded("the episode is over; call reset()")
        if not 0 <= (action := operator.index(action)) < self._action_count:
            raise InputError(f"action {action} is outside {self.action_space}")
        self._is_over = terminated = self._step(action) < 0
        info = {"action_mask": self._mask.copy(), "illegal": terminated and bool(self._episodes.illegal[0])}
        reward = float(self._episodes.rewards[0]) if terminated else 0.0
        return self._observation.copy(), reward, terminated, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each legal action."""
        mask: NDArray[np.int8] = self._mask.copy()
        return mask

    def render(self) -> Frame:
        return self._render_episode(0, self.seat)

    def close(self) -> None:
        self._episodes.close()
