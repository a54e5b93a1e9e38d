"""Kernels for the methods of a compiled game, which an interpreted agent calls one at a time.

A call that a kernel cannot answer, or in which it raises, is repeated by the interpreted method. So
results and errors are those of the interpreter.
"""

import contextlib
import logging
from collections.abc import Callable, Sequence
from time import perf_counter, thread_time
from typing import Any, NamedTuple

import numpy as np

from ..compiler.kernel import bind_kernel, is_compilation_disabled
from ..compiler.snapshot import Snapshot, take_kernel_snapshot
from ..core.game import Game
from ..core.playout import iterate_playout
from ..core.rules import CHANCE
from ..utils.stopwatch import stopwatch

MIN_PLAY_COUNT = 10_000
"""The calls of `play` in one game after which the kernels are loaded."""
MIN_TOTAL_PLAY_COUNT = 1_000_000
"""The same over all of an agent's games. Fewer calls take less time than compiling the kernels does."""
MAX_COMPILE_SECONDS = 8.0
"""No further method is compiled after this time, which is drawn from the agent's ``start_time``."""
MIN_START_SECONDS, MIN_MEMORY_MEGABYTES = 20, 1024
"""Under lower limits, loading Numba could make an isolated agent forfeit."""
MAX_CACHED_GAMES = 8
_SAMPLE_PLIES, _SAMPLE_COUNT, _TIMING_REPEATS = 30, 6, 5
INT_TYPES = frozenset([int, np.int64])

type Method = Callable[..., Any]
type RawKernel = Callable[[tuple[object, ...]], Any]

_logger = logging.getLogger(__name__)


class SuccessorKernel(NamedTuple):
    """Maps a flat state and a legal action to the fields of the next state, and whether it is terminal."""

    call: RawKernel
    state_class: type
    owner: object
    """Keeps alive the struct that `call` points to."""


class CompiledRules(NamedTuple):
    """The compiled `methods` that agree with the interpreted ones and are faster, by name."""

    methods: dict[str, Method]
    successor: SuccessorKernel | None


class _CacheEntry(NamedTuple):
    game: object
    snapshot: Snapshot
    rules: CompiledRules


_cache: dict[int, _CacheEntry] = {}
_is_enabled = True


def disable_compiled_rules() -> None:
    """Keep this process from loading Numba for an agent that did not ask for it."""
    global _is_enabled
    _is_enabled = False


def find_compiled_rules(game: Game[Any]) -> CompiledRules | None:
    """Return the result of `load_compiled_rules`, if it has been called and `game` is unchanged."""
    entry = _cache.get(id(game))
    return entry.rules if entry and not entry.snapshot.find_change() else None


def load_compiled_rules(game: Game[Any]) -> CompiledRules | None:
    """Compile the methods of `game`, or load them from the cache. Return None if that is disabled."""
    if not (_is_enabled and game.compiled) or is_compilation_disabled():
        return None
    methods: dict[str, Method] = {}
    successor = None
    with stopwatch.paused():
        deadline = thread_time() + MAX_COMPILE_SECONDS
        playout = iterate_playout(game, game.initial(), 0, _SAMPLE_PLIES)
        states = [state for state in playout if not game.is_over(state) and game.player(state) != CHANCE]
        states = states[:: max(len(states) // _SAMPLE_COUNT, 1)]
        with contextlib.suppress(Exception):  # The interpreted method then serves, and reports any error.
            successor = _compile_successor(game, states)
        for name in _FUNCTIONS:
            if states and thread_time() < deadline and not (successor and name == "play"):
                with contextlib.suppress(Exception):
                    methods |= _compile_if_faster(game, name, states)
    _logger.debug("Using the compiled methods %s of %s", list(methods), type(game).__name__)
    if len(_cache) >= MAX_CACHED_GAMES:
        del _cache[next(iter(_cache))]
    _cache[id(game)] = _CacheEntry(game, take_kernel_snapshot(game), CompiledRules(methods, successor))
    return _cache[id(game)].rules


def _compile_successor(game: Game[Any], states: Sequence[object]) -> SuccessorKernel | None:
    if not all(map(_is_flat_named_tuple, states)):
        return None
    kernel = bind_kernel(_compute_successor, game, states[0], 0, compiled=True)
    for state in states:
        action = next(iter(game.actions(state)))
        child = game.play(state, action)
        if not _is_identical(kernel(state, action), (tuple(child), game.is_over(child))):
            return None
    return SuccessorKernel(vars(kernel)["raw"], type(states[0]), kernel)


def _compile_if_faster(game: Game[Any], name: str, states: Sequence[object]) -> dict[str, Method]:
    method = (lambda state: list(game.actions(state))) if name == "actions" else getattr(game, name)
    calls: list[tuple[object, ...]] = [(state,) for state in states]
    if name == "play":
        calls = [(state, next(iter(game.actions(state)))) for state in states]
    elif name in ("features", "observe"):
        calls = [(state, index % game.seats) for index, state in enumerate(states)]
    result = method(*calls[0])
    # Numba creates a NamedTuple three times more slowly than `tuple.__new__` does.
    result_class = type(result) if name == "features" and _is_flat_named_tuple(result) else None
    function = _compute_plain_features if result_class else _FUNCTIONS[name]
    kernel = bind_kernel(function, game, *calls[0], compiled=True)
    raw_kernel = vars(kernel)["raw"] if _is_flat_named_tuple(states[0]) else lambda args: kernel(*args)
    state_class = type(states[0])
    compiled_method = (
        _wrap_unary(raw_kernel, method, state_class)
        if len(calls[0]) == 1
        else _wrap_binary(raw_kernel, method, state_class, result_class)
    )
    vars(compiled_method)["kernel"] = kernel  # It owns the game's struct.
    if not all(_is_identical(compiled_method(*args), method(*args)) for args in calls):
        return {}
    is_faster = _measure_calls(compiled_method, calls) < _measure_calls(method, calls)
    return {name: compiled_method} if is_faster else {}


def _is_flat_named_tuple(value: object) -> bool:
    if not (isinstance(value, tuple) and hasattr(value, "_fields")):
        return False
    return all(isinstance(item, int | float) for item in value)


def _is_identical(first: object, second: object) -> bool:
    if type(first) is not type(second):
        return False
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return first.dtype == second.dtype and np.array_equal(first, second)
    if isinstance(first, tuple | list) and isinstance(second, tuple | list):
        return len(first) == len(second) and all(map(_is_identical, first, second, strict=True))
    return first == second


def _measure_calls(method: Method, calls: list[tuple[object, ...]]) -> float:
    durations = []
    for _ in range(_TIMING_REPEATS):
        start_time = perf_counter()
        for args in calls:
            method(*args)
        durations.append(perf_counter() - start_time)
    return min(durations)


def _wrap_unary(kernel: RawKernel, method: Method, state_class: type) -> Method:
    def call_method(state: object) -> object:
        if type(state) is state_class:
            try:
                return kernel((state,))
            except Exception:
                pass
        return method(state)

    return call_method


def _wrap_binary(kernel: RawKernel, method: Method, state_class: type, result_class: type | None) -> Method:
    create_tuple: Method = tuple.__new__

    def call_method(state: object, seat: object) -> object:
        """The second argument of `play` is an action, which the proxy passes by position."""
        if type(state) is state_class and type(seat) in INT_TYPES:
            try:
                result = kernel((state, seat))
                return create_tuple(result_class, result) if result_class else result
            except Exception:
                pass
        return method(state, seat)

    return call_method


# Built-in games do not check their indices, so these functions check their arguments.


def _play[State](game: Game[State], state: State, action: int) -> Any:
    if not game.allows_action(state, action):
        raise ValueError
    return game.play(state, action)


def _compute_successor[State](game: Game[State], state: State, action: int) -> tuple[object, bool]:
    child = _play(game, state, action)
    return child[:], game.is_over(child)


def list_actions[State](game: Game[State], state: State) -> list[int]:
    count = 0
    for _ in game.actions(state):
        count += 1
    actions, index = [0] * count, 0  # Growing a list takes twice as long.
    for action in game.actions(state):
        actions[index] = action
        index += 1  # noqa: SIM113
    return actions


def _compute_features[State](game: Game[State], state: State, seat: int) -> tuple[float, ...]:
    if not 0 <= seat < game.seats:
        raise ValueError
    return game.features(state, seat)


def _compute_plain_features[State](game: Game[State], state: State, seat: int) -> tuple[float, ...]:
    return _compute_features(game, state, seat)[:]


def _observe[State](game: Game[State], state: State, seat: int) -> object:
    if not 0 <= seat < game.seats:
        raise ValueError
    return game.observe(state, seat)


_FUNCTIONS: dict[str, Method] = {
    "play": _play,
    "actions": list_actions,
    "features": _compute_features,
    "observe": _observe,
    "is_over": lambda game, state: game.is_over(state),
    "player": lambda game, state: game.player(state),
}
