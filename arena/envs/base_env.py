"""The set-up, rendering and copying that all environments share."""

import copy
import pickle
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..core.game import Game
from ..errors import check_range, make_unknown_name_error
from ..loading.factory import make_game
from ..loading.pickling import pickle_by_value
from .runner import EpisodeRunner

if TYPE_CHECKING:
    from ..rendering.animation import Animation

RENDER_MODES = ["ansi", "rgb_array"]
METADATA: dict[str, object] = {"render_modes": RENDER_MODES, "render_fps": 4}

type Frame = str | NDArray[np.uint8] | None


def create_observation_space[State](game: Game[State]) -> spaces.Box:
    """A box with the game's `observation_range`, or else the range of the observation's type."""
    example = game.encode_observation(game.initial(), 0)
    dtype: np.dtype[Any] = example.dtype
    if game.observation_range:
        low, high = game.observation_range
    elif dtype.kind in "iu":
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    else:
        low, high = (0, 1) if dtype.kind == "b" else (-(2.0**64), 2.0**64)
    return spaces.Box(low, high, example.shape, dtype.type)


class _SpecHolder:
    """Holds Gymnasium's `EnvSpec`, whose keywords include the user's game and opponent."""

    def __init__(self, spec: object) -> None:
        self.spec = spec

    def __deepcopy__(self, memo: dict[int, object]) -> _SpecHolder:
        return _SpecHolder(copy.copy(self.spec))

    def __reduce__(self) -> tuple[Callable[[bytes], object], tuple[bytes]]:
        return _unpickle_spec_holder, (pickle_by_value(self.spec, "the environment"),)


def _unpickle_spec_holder(data: bytes) -> _SpecHolder:
    return _SpecHolder(pickle.loads(data))


class BaseEnv[Result]:
    """An environment keeps references into its runner, to save lookups in each step."""

    _runner: EpisodeRunner[object, Result]

    def __getstate__(self) -> tuple[dict[str, object], _SpecHolder]:
        derived_names = ("_episodes", "_step", "_observation", "_mask")
        attributes = {name: value for name, value in vars(self).items() if name not in derived_names}
        return attributes, _SpecHolder(attributes.pop("spec", None))

    def __setstate__(self, state: tuple[dict[str, object], _SpecHolder]) -> None:
        attributes, holder = state
        vars(self).update(attributes, spec=holder.spec)
        self._attach_runner(self._runner)

    def _attach_runner(self, runner: EpisodeRunner[object, Result]) -> None:
        self._runner, self._episodes, self._step = runner, runner.episodes, runner.get_step()
        self._observation, self._mask = runner.episodes.observations[0], runner.episodes.masks[0]

    def _set_up(
        self, game: object, options: dict[str, object], seat: int, render_mode: str | None
    ) -> Game[object]:
        """Validate the arguments that every environment has, and return the game."""
        base_game = make_game(game, **options)
        check_range("seat", seat, 0, base_game.seats - 1)
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise make_unknown_name_error("render_mode", render_mode, RENDER_MODES)
        self.render_mode, self._action_count = render_mode, base_game.action_count
        self._animations: dict[int, Animation[object]] = {}
        return base_game

    def _clear_trails(self, is_reset: Sequence[bool] | NDArray[np.generic]) -> None:
        """Start a new animation for each episode whose item of `is_reset` is true."""
        if self._animations:
            self._animations = {key: each for key, each in self._animations.items() if not is_reset[key]}

    def _render_episode(self, index: int, seat: int) -> Frame:
        """An image has trails through the states that were rendered earlier in its episode."""
        game, state = self._episodes.batch.get_game(index), self._episodes.get_masked_state(index, seat)
        if self.render_mode == "rgb_array":
            from ..rendering.animation import Animation

            return np.array(self._animations.setdefault(index, Animation(game)).render_frame(state))
        return game.render(state) if self.render_mode == "ansi" else None
