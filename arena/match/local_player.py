"""A `Player` in this process."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import nan

import numpy as np

from ..adapters.user_agent import UserAgent
from ..core.agent import Agent, Clock
from ..core.game import Game
from ..core.history import History
from ..errors import GameError, prefix_errors
from ..loading.descriptor import Descriptor
from ..utils.run_queue import get_waiting_seconds
from ..utils.search_counter import get_builtin_search_count
from ..utils.stopwatch import stopwatch
from ..utils.tracebacks import format_user_traceback
from .fault_attribution import create_forfeit, is_game_fault
from .player import UNKNOWN, GameSetup, MoveRecord, MoveReply, format_note, truncate_variation


class LocalPlayer:
    """Runs in the referee's process for a trusted agent, and otherwise in the agent's own."""

    def __init__(self, descriptor: Descriptor, agent: Agent | None = None) -> None:
        self.descriptor, self.agent = descriptor, agent

    def start_game(self, setup: GameSetup) -> None:
        self._game = setup.game
        if self.descriptor.isolated:
            random.seed(setup.agent_seed % 2**64)
            np.random.seed(setup.agent_seed % 2**32)
            if not self.descriptor.keep_state:
                self.agent = None
        try:
            self.agent = self.agent or self.descriptor.make_agent()
            if not self.descriptor.isolated:
                self.agent.restart()
            self.agent.prepare(setup.game)
            self.agent.set_start_position(setup.start_position)
        except BaseException as error:
            raise _classify_error(error, None) from error
        if "numba" in sys.modules:
            from ..compiler.backend import install_compile_timer

            install_compile_timer()

    def request_move(self, state: object, history: History, seed: int, clock: Clock) -> MoveReply:
        assert self.agent is not None
        agent, search_count = self.agent, get_builtin_search_count()
        start_time = stopwatch.read() - get_waiting_seconds()
        try:
            agent.set_history(history)
            decision = agent.decide(self._game, state, seed, clock)
            note = format_note(decision.note)
            variation = truncate_variation(decision.principal_variation, self._game.action_count)
        except BaseException as error:
            raise _classify_error(error, agent) from error
        move = MoveRecord(
            decision.action,
            UNKNOWN if decision.nodes is None else decision.nodes,
            UNKNOWN if decision.depth is None else decision.depth,
            nan if decision.value is None else decision.value,
            max(stopwatch.read() - get_waiting_seconds() - start_time, 0.0),
        )
        counted_nodes = (agent.counted_nodes or UNKNOWN) if isinstance(agent, UserAgent) else move.nodes
        used_builtin_search = get_builtin_search_count() > search_count
        return MoveReply(move, note, counted_nodes, used_builtin_search, 0.0, variation)

    def end_game(self, reward: float) -> None:
        assert self.agent is not None
        try:
            self.agent.close()
        except (Exception, SystemExit) as error:  # The result is already decided.
            print(format_user_traceback(error), file=sys.stderr)

    def close(self) -> None:
        self.agent = None


class RngIsolatedPlayer(LocalPlayer):
    """A user's agent in the referee's process, with global random generators of its own, as if isolated."""

    def __init__(self, descriptor: Descriptor) -> None:
        super().__init__(descriptor)
        self._inactive_rng_states = random.getstate(), np.random.get_state()

    def start_game(self, setup: GameSetup) -> None:
        with self._use_own_environment():
            super().start_game(setup)

    def request_move(self, state: object, history: History, seed: int, clock: Clock) -> MoveReply:
        with self._use_own_environment():
            return super().request_move(state, history, seed, clock)

    def end_game(self, reward: float) -> None:
        with self._use_own_environment():
            super().end_game(reward)

    @contextmanager
    def _use_own_environment(self) -> Iterator[None]:
        self._swap_rng_states()
        try:
            with self.descriptor.use_data_directory():
                yield
        finally:
            self._swap_rng_states()

    def _swap_rng_states(self) -> None:
        python_state, numpy_state = self._inactive_rng_states
        self._inactive_rng_states = random.getstate(), np.random.get_state()
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def create_local_player(
    descriptor: Descriptor, in_process: bool, trusted_agent: Agent | None = None
) -> LocalPlayer | None:
    """A player in this process, or None if `descriptor` needs a process of its own."""
    if not descriptor.isolated:
        return LocalPlayer(descriptor, trusted_agent)
    return RngIsolatedPlayer(descriptor) if in_process and not descriptor.command else None


def create_prepared_player(game: Game[object], descriptor: Descriptor) -> LocalPlayer:
    """A built-in agent that cannot play `game` raises `InputError` here, where `start_game` would forfeit."""
    agent = descriptor.make_agent()
    with prefix_errors(descriptor.name):
        agent.prepare(game)
    return LocalPlayer(descriptor, agent)


def _classify_error(error: BaseException, agent: Agent | None) -> BaseException:
    is_debugger_exit = (type(error).__module__, type(error).__name__) == ("bdb", "BdbQuit")
    if is_debugger_exit or isinstance(error, KeyboardInterrupt):
        return KeyboardInterrupt()
    if is_game_fault(error, agent):
        return GameError(format_user_traceback(error))
    return create_forfeit(error, agent)
