"""The PettingZoo environment, in which every seat is a learner."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding

from ..errors import InputError
from ..match.forfeits import compute_forfeit_reward
from ..utils.extras import require_extra
from .base_env import METADATA, BaseEnv, Frame, create_observation_space
from .batch_state import EVERY_SEAT
from .episodes import Episodes
from .opponents import OpponentFactory
from .runner import BatchSettings, EpisodeRunner

AECEnv: Any = require_extra("pettingzoo", "pettingzoo").AECEnv


class GameAEC(AECEnv, BaseEnv[int]):  # type: ignore[misc]
    """Agents are ``player_0`` and so on. An illegal action ends the game with -1 for its player."""

    metadata = METADATA | {"name": "arena_v0", "is_parallelizable": False}

    def __init__(self, game: object, render_mode: str | None = None, **options: object) -> None:
        base_game = self._set_up(game, options, 0, render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(base_game.seats)]
        self.action_spaces: dict[str, spaces.Discrete[np.int64]] = {
            name: spaces.Discrete(self._action_count) for name in self.possible_agents
        }
        self.observation_spaces = {
            name: spaces.Dict(
                observation=create_observation_space(base_game),
                action_mask=spaces.Box(0, 1, (self._action_count,), np.int8),
            )
            for name in self.possible_agents
        }
        settings = BatchSettings(OpponentFactory("random"), EVERY_SEAT, 1, Episodes.step_first, (0,))
        self._attach_runner(EpisodeRunner(base_game, settings))
        self._is_seeded = False

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, object] | None = None) -> None:
        if seed is not None or not self._is_seeded:
            self._episodes.seeds.reseed(0, seeding.np_random(seed)[0])
        self._episodes.terminated[0] = self._is_seeded = True
        self._clear_trails([True])
        self.agents = names = self.possible_agents.copy()
        self.rewards, self._cumulative_rewards = dict.fromkeys(names, 0.0), dict.fromkeys(names, 0.0)
        self.terminations, self.truncations = dict.fromkeys(names, False), dict.fromkeys(names, False)
        self.infos: dict[str, dict[str, object]] = {name: {} for name in names}
        self.agent_selection, self._is_over = names[0], False
        self._step = self._runner.get_step()
        self._update_agents(self._step(0))

    def step(self, action: int) -> None:
        if self._is_over:
            self._was_dead_step(action)
        elif 0 <= (action := operator.index(action)) < self._action_count:
            self._update_agents(self._step(action))
        else:
            raise InputError(f"action {action} is not from 0 to {self._action_count - 1}")

    def observe(self, agent: str) -> dict[str, object]:
        if agent == self.agent_selection and not self._is_over:
            return {"observation": self._observation.copy(), "action_mask": self._mask.copy()}
        batch, seat = self._episodes.batch, self.possible_agents.index(agent)
        observation = batch.get_game(0).encode_observation(self._episodes.get_masked_state(0, seat), seat)
        return {"observation": observation, "action_mask": np.zeros_like(self._mask)}

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        for _ in range(max_iter):
            if not self.agents:
                return
            yield self.agent_selection

    def render(self) -> Frame:
        return self._render_episode(0, self.possible_agents.index(self.agent_selection))

    def close(self) -> None:
        """There is nothing to release."""

    def _update_agents(self, next_seat: int) -> None:
        if next_seat >= 0:
            self.agent_selection = self.possible_agents[next_seat]
            return
        game, state, self._is_over = self._episodes.batch.get_game(0), self._episodes.batch.get_state(0), True
        last_seat = self.possible_agents.index(self.agent_selection)
        for seat, name in enumerate(self.possible_agents):
            if self._episodes.illegal[0]:
                reward = compute_forfeit_reward(seat, last_seat, game.seats)
            else:
                reward = float(game.reward(state, seat))
            self.rewards[name] = self._cumulative_rewards[name] = reward
            self.terminations[name] = True
