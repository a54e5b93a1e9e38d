"""The Gymnasium vector environment, which steps its whole batch in one call."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ..errors import InputError, check_range
from .base_env import METADATA, BaseEnv, Frame, create_observation_space
from .batch_state import CompiledBatchState
from .episodes import SKIP, Episodes
from .memory import check_batch_memory
from .opponents import OpponentFactory
from .runner import BatchSettings, EpisodeRunner

type Array = NDArray[Any]


class GameVectorEnv(VectorEnv[Array, Array, Array], BaseEnv[None]):
    """The same episodes as `num_envs` single environments.

    The step after an episode's last starts the next. `max_episode_steps` truncates episodes as Gymnasium's
    ``TimeLimit`` does; None or -1 is no limit.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        game: object,
        num_envs: int = 1,
        opponent: object = "random",
        seat: int = 0,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **options: object,
    ) -> None:
        base_game, self.num_envs = self._set_up(game, options, seat, render_mode), num_envs
        check_range("num_envs", num_envs, 1, 10**7)
        self._max_episode_steps = None if max_episode_steps == -1 else max_episode_steps
        if self._max_episode_steps is not None:
            check_range("max_episode_steps", self._max_episode_steps, 1, 2**63 - 1)
        self.single_action_space = spaces.Discrete(base_game.action_count)
        self.single_observation_space = observation_space = create_observation_space(base_game)
        check_batch_memory(num_envs, observation_space, base_game.action_count)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(observation_space, num_envs)
        self._observations_shape = (num_envs, *observation_space.shape)
        examples = np.zeros(1, np.int64), self._allocate_observations()
        settings = BatchSettings(OpponentFactory(opponent), int(seat), num_envs, Episodes.step_all, examples)
        self._attach_runner(EpisodeRunner(base_game, settings))
        self.compiled = isinstance(self._episodes.batch, CompiledBatchState)
        """Whether a step, the opponent's replies included, is one call of compiled code."""
        self._step_counts = np.zeros(num_envs, np.int64)
        self._all_envs_mask = np.ones(num_envs, bool)
        self._seed_source: np.random.Generator | None = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, object] | None = None
    ) -> tuple[Array, dict[str, object]]:
        """One seed gives the environments that seed and the following ones.

        ``options["reset_mask"]``, a bool array, selects the environments to reset.
        """
        reset_mask = self._parse_reset_mask(options or {})
        self._seed_episodes(seed, reset_mask)
        self._clear_trails(reset_mask)
        self._episodes.terminated[reset_mask], self._step_counts[reset_mask] = True, 0
        return self._step_episodes(np.where(reset_mask, 0, SKIP)), self._create_info(reset_mask)

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, object]]:
        if self._seed_source is None:
            raise ResetNeeded("call reset() first")
        actions = self._parse_actions(actions)
        episodes, is_reset = self._episodes, self._episodes.terminated.copy()
        self._clear_trails(is_reset)
        observations = self._step_episodes(actions)
        terminated, truncated = episodes.terminated.copy(), np.zeros(self.num_envs, bool)
        if self._max_episode_steps is not None:
            self._step_counts = np.where(is_reset, 0, self._step_counts + 1)
            truncated = self._step_counts >= self._max_episode_steps
            episodes.terminated |= truncated
        info = self._create_info(self._all_envs_mask.copy())
        return observations, episodes.rewards.copy(), terminated, truncated, info

    def action_masks(self) -> Array:
        return self._episodes.masks.copy()

    def close_extras(self, **options: object) -> None:
        self._episodes.close()

    def render(self) -> tuple[Frame, ...]:  # type: ignore[override]
        seat = self._episodes.batch.learner_seat
        return tuple(self._render_episode(index, seat) for index in range(self.num_envs))

    def _allocate_observations(self) -> Array:
        return np.empty(self._observations_shape, self.observation_space.dtype)

    def _step_episodes(self, actions: Array) -> Array:
        observations = self._allocate_observations()
        self._runner.get_step()(actions, observations)
        return observations

    def _parse_actions(self, actions: Array) -> Array:
        actions = np.asarray(actions)
        if actions.shape == (self.num_envs,) and actions.dtype.kind in "iu":
            unsigned_actions = actions.astype(np.uint64)  # A negative action becomes too large.
            if unsigned_actions[unsigned_actions.argmax()] < self._action_count:  # `max` is slower.
                return unsigned_actions.view(np.int64)
        raise InputError(f"give {self.num_envs} actions, each an int from 0 to {self._action_count - 1}")

    def _create_info(self, is_present: Array) -> dict[str, object]:
        return {
            "action_mask": self.action_masks(),
            "illegal": self._episodes.illegal.copy(),
            "_action_mask": is_present,
            "_illegal": is_present,
        }

    def _parse_reset_mask(self, options: dict[str, object]) -> Array:
        if unknown_names := options.keys() - {"reset_mask"}:
            raise InputError(f"reset takes only the option reset_mask, not {min(unknown_names)!r}")
        reset_mask = np.array(options.get("reset_mask", self._all_envs_mask))
        if reset_mask.shape != (self.num_envs,) or reset_mask.dtype != bool or not reset_mask.any():
            raise InputError(
                f"reset_mask must be an array of {self.num_envs} bools, at least one of them true"
            )
        if self._seed_source is None and not reset_mask.all():
            raise ResetNeeded("the first reset() must reset every environment")
        return reset_mask

    def _seed_episodes(self, seed: int | Sequence[int | None] | None, reset_mask: Array) -> None:
        """Seed from `seed`, and from `np_random` if that is new or was assigned."""
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != self.num_envs:
                raise InputError(f"give one seed or {self.num_envs}, not {len(seed)}")
            seeds = list(seed)
        else:
            if seed is None and self._seed_source is None and self.np_random_seed != -1:
                seed = self.np_random_seed
            seeds = [None if seed is None else int(seed) + index for index in range(self.num_envs)]
        is_new_source = self.np_random is not self._seed_source
        for index, each in enumerate(seeds):
            if each is not None and reset_mask[index]:
                self._episodes.seeds.reseed(index, seeding.np_random(int(each))[0])
            elif is_new_source:
                self._episodes.seeds.reseed(index, self.np_random)
        if seeds[0] is not None and reset_mask[0]:
            super().reset(seed=int(seeds[0]))
        self._seed_source = self.np_random
