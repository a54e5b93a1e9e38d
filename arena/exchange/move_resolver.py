"""Converts a whole game's moves from text to actions, in one call of a kernel."""

from functools import lru_cache
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ..compiler.kernel import bind_kernel
from ..core.capabilities import SupportsMovePatterns
from ..core.game import Game
from ..errors import InputError

_NULL_MOVES = ("--", "Z0", "0000")
_PATTERN_CACHE_SIZE = 2**15


@runtime_checkable
class PatternGame[State](SupportsMovePatterns[State], Protocol):
    """The methods of a game that resolve a record."""

    def play(self, state: State, action: int) -> State: ...
    def is_over(self, state: State) -> bool: ...
    def reward(self, state: State, seat: int) -> float: ...
    def decline_draw(self, state: State) -> State: ...


def _resolve_patterns[State](
    game: PatternGame[State], state: State, moves: NDArray[np.int64]
) -> tuple[int, float]:
    """Replace each pattern in `moves` by its action.

    Return the number of moves before an invalid one, and seat 0's reward, which is 0 unless the moves win.
    """
    for ply in range(len(moves)):
        state = game.decline_draw(state)
        action = game.resolve_move_pattern(state, moves[ply])
        if action < 0:
            return ply, 0.0
        moves[ply] = action
        state = game.play(state, action)
    return len(moves), float(game.reward(state, 0)) if game.is_over(state) else 0.0


class MoveResolver[State]:
    """Moves may continue after a draw that `Game.is_over` declares, since players need not claim it."""

    def __init__(self, game: Game[State]) -> None:
        if not isinstance(game, PatternGame):
            raise TypeError(f"{type(game).__name__} has no move patterns")
        self.initial_state = game.initial()
        self._parse_pattern = lru_cache(_PATTERN_CACHE_SIZE)(game.parse_move_pattern)
        self._resolve_patterns = bind_kernel(
            _resolve_patterns, game, self.initial_state, np.zeros(0, np.int64), compiled=game.compiled
        )

    def resolve_moves(self, state: State, moves: list[str], reward: float) -> list[int]:
        """The actions of `moves` from `state`.

        Raises `InputError` for an illegal move, or a final win that contradicts seat 0's `reward`.
        """
        if any(null_move in moves for null_move in _NULL_MOVES):
            raise InputError("the main line has a null move")
        actions = np.fromiter(map(self._parse_pattern, moves), np.int64, len(moves))
        resolved_count, final_reward = self._resolve_patterns(state, actions)
        resolved_actions: list[int] = actions[:resolved_count].tolist()
        if resolved_count < len(moves):
            raise InputError(f"{moves[resolved_count]} at ply {resolved_count + 1} is illegal or ambiguous")
        if final_reward not in (0, reward):
            raise InputError("the result contradicts the checkmate that ends the moves")
        return resolved_actions
