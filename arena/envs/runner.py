"""A batch of episodes with its bound kernel, which can be copied and pickled in mid-episode."""

import contextlib
import copy
import pickle
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiler.kernel import bind_kernel
from ..compiler.snapshot import take_kernel_snapshot
from ..core.agent import Agent
from ..core.game import Game
from ..core.state_hash import flatten_state
from ..errors import InputError
from ..loading.pickling import pickle_by_value
from ..utils.tracebacks import add_user_location
from .batch_state import CompiledBatchState, EpisodeRecord, PythonBatchState, has_packable_states
from .episodes import Episodes
from .opponents import OpponentFactory


class BatchSettings[Result](NamedTuple):
    opponents: OpponentFactory
    learner_seat: int
    size: int
    method: Callable[..., Result]
    """The method of `Episodes` that performs a step."""
    example_arguments: tuple[object, ...]


class _Snapshot[State](NamedTuple):
    game: Game[State]
    arrays: list[NDArray[np.generic]]
    records: list[EpisodeRecord[State]]


class EpisodeRunner[State, Result]:
    """`get_step` returns `settings.method` bound to `episodes`, and must be called at each reset.

    Kernels hold addresses, so a copy binds its own.
    """

    def __init__(self, game: Game[State], settings: BatchSettings[Result]) -> None:
        self._game, self._settings = game, settings
        opponents, learner_seat, size, method, _ = settings
        opponent = opponents.create_opponent()
        is_compilable = game.compiled and game.variant(0) is game and type(game).observe is not Game.observe
        is_packable = is_compilable and _call_with_location(has_packable_states, game)
        if is_packable and (selector := opponent.create_selector(game)):
            self.episodes = Episodes(CompiledBatchState(game, selector, learner_seat, size), size)
            with contextlib.suppress(InputError):  # A compiled game's `observe` need not compile.
                self.get_step = _bind_current_game(self.episodes, opponent, settings)
                return
        opponent.prepare(game.variant(0))
        self.episodes = Episodes(PythonBatchState(game, opponents, opponent, learner_seat, size), size)
        step = partial(_call_with_location, method, self.episodes)
        self.get_step = lambda: step

    def __deepcopy__(self, memo: dict[int, object]) -> EpisodeRunner[State, Result]:
        snapshot = self._take_snapshot()
        if self._settings.opponents.is_file:  # `deepcopy` would share the globals of the file's functions.
            opponents = [record.opponent for record in snapshot.records]
            duplicates = pickle.loads(pickle_by_value(opponents, "the opponent"))
            memo |= zip(map(id, opponents), duplicates, strict=True)
        return _restore_runner(copy.deepcopy(snapshot, memo), self._settings)

    def __reduce__(self) -> tuple[Callable[[bytes], object], tuple[bytes]]:
        data = pickle_by_value((self._take_snapshot(), self._settings), "the environment")
        return _unpickle_runner, (data,)

    def _take_snapshot(self) -> _Snapshot[State]:
        records = list(map(self.episodes.batch.export_episode, range(self._settings.size)))
        return _Snapshot(self._game, _list_arrays(self.episodes), records)


def _bind_current_game[State, Result](
    episodes: Episodes[State], opponent: Agent, settings: BatchSettings[Result]
) -> Callable[[], Callable[..., Result]]:
    """Compile the step of `episodes`, and return a getter that compiles it again if the game has changed."""
    batch, method, example_arguments = episodes.batch, settings.method, settings.example_arguments
    assert isinstance(batch, CompiledBatchState)
    game = batch.game
    kernel = bind_kernel(method, episodes, *example_arguments, compiled=True)
    find_change = take_kernel_snapshot(game).find_change

    def get_layout() -> object:
        return game.action_count, game.seats, len(flatten_state(game.initial()))

    layout = get_layout()

    def get_kernel() -> Callable[..., Result]:
        nonlocal kernel, find_change
        if path := find_change():
            selector = opponent.create_selector(game)
            if selector is None or get_layout() != layout:
                raise InputError(f"changing {path} changed the game's size; create a new environment")
            batch.opponent, batch.initial_state = selector, game.initial()
            kernel = bind_kernel(method, episodes, *example_arguments, compiled=True)
            find_change = take_kernel_snapshot(game).find_change
        return kernel

    def call_kernel(*arguments: object) -> Result:
        return get_kernel()(*arguments)

    # A comparison in every step would slow down a built-in game's environment by a fifth.
    return get_kernel if type(game).__module__.startswith("arena.") else lambda: call_kernel


def _call_with_location[Result](function: Callable[..., Result], *arguments: object) -> Result:
    """Call interpreted rules, and name the user's line in the errors for which a kernel names it."""
    try:
        return function(*arguments)
    except (IndexError, OverflowError, ZeroDivisionError) as error:
        add_user_location(error)
        raise


def _list_arrays[State](episodes: Episodes[State]) -> list[NDArray[np.generic]]:
    results = episodes.observations, episodes.masks, episodes.rewards, episodes.terminated, episodes.illegal
    return [np.asarray(episodes.seeds.counters), *results]


def _restore_runner[State, Result](
    snapshot: _Snapshot[State], settings: BatchSettings[Result]
) -> EpisodeRunner[State, Result]:
    runner = EpisodeRunner(snapshot.game, settings)
    for array, values in zip(_list_arrays(runner.episodes), snapshot.arrays, strict=True):
        array[...] = values
    for index, record in enumerate(snapshot.records):
        runner.episodes.batch.import_episode(index, record)
    return runner


def _unpickle_runner(data: bytes) -> object:
    return _restore_runner(*pickle.loads(data))
