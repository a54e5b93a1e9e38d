"""Extracts the features of quiet positions from recorded games."""

import numpy as np
from numpy.typing import NDArray

from ..compiler.kernel import bind_kernel
from ..core.game import Game
from ..core.notation import create_start_state
from ..core.primitives import as_floats
from ..core.rules import CHANCE


class PositionSampler[State]:
    """Samples up to `max_positions` evenly spaced quiet positions from each game."""

    def __init__(self, game: Game[State], max_positions: int, compiled: bool) -> None:
        self.game = game
        state = game.initial()
        self._features = np.zeros((max_positions, game.seats, len(game.features(state, 0))))
        self._write_features = bind_kernel(
            _write_features, game, state, np.zeros(0, np.int64), self._features, compiled=compiled
        )

    def sample_features(self, start_position: str | None, actions: NDArray[np.int64]) -> NDArray[np.float64]:
        """The features by position and seat, in an array that the next call overwrites."""
        state = create_start_state(self.game, start_position)
        return self._features[: self._write_features(state, actions, self._features)]


def _is_usable[State](game: Game[State], state: State, action: int) -> bool:
    """Whether a static evaluation applies to `state`, given that the player chose `action` there."""
    if game.is_over(state) or game.player(state) == CHANCE:
        return False
    return not game.is_in_check(state) and (game.is_quiet(state) or not game.is_noisy(state, action))


def _write_features[State](
    game: Game[State], start: State, actions: NDArray[np.int64], features: NDArray[np.float64]
) -> int:
    state, usable_count = start, 0
    for ply in range(len(actions)):
        usable_count += _is_usable(game, state, int(actions[ply]))
        state = game.play(state, int(actions[ply]))
    stride = usable_count // len(features) + 1
    state, usable_count, position_count = start, 0, 0
    for ply in range(len(actions)):
        if _is_usable(game, state, int(actions[ply])):
            if usable_count % stride == 0:
                for seat in range(features.shape[1]):
                    for index, feature in enumerate(as_floats(game.features(state, seat))):
                        features[position_count, seat, index] = feature
                position_count += 1
            usable_count += 1
        state = game.play(state, int(actions[ply]))
    return position_count
