"""The referee's side of an isolated Python agent."""

import contextlib
import logging
import pickle
from collections.abc import Callable
from typing import cast

import msgspec

from ..core.agent import NO_CLOCK, Clock
from ..core.history import History
from ..errors import InputError
from ..loading.descriptor import Descriptor
from ..match.forfeits import ForfeitError, Termination
from ..match.player import GameSetup, MoveRecord, MoveReply, format_note
from ..process.channel import Channel
from .agent_process import AgentProcess
from .isolated_player import IsolatedPlayer
from .protocol import (
    MAX_RESPONSE_BYTES,
    RESPONSE_DECODER,
    CallFunction,
    Continue,
    Done,
    EndGame,
    Forfeited,
    InputRefused,
    ListAgents,
    MaskedPosition,
    Moved,
    NewActions,
    QueryProbabilities,
    Request,
    RequestMove,
    Response,
    StartGame,
    StopwatchChanged,
    ValidateAgent,
    WarmUp,
)
from .state_transfer import encode_state
from .statelessness import is_reusable, is_stateless
from .template_protocol import Purpose

WARM_UP_THRESHOLD_SECONDS = 0.02
"""Imports and compilation that take longer in a game are done once for all later games."""
MAX_PAUSES = 2000
"""In one move. Each costs the referee time that nobody is charged for."""

_Distributions = cast("type[list[dict[int, float]] | None]", list[dict[int, float]] | None)

_logger = logging.getLogger(__name__)


class RemotePlayer(IsolatedPlayer):
    """Each game has a new process, unless the agent keeps its state or provably has none."""

    _clock = NO_CLOCK
    _used_compiled_rules = False
    _deferred_start: StartGame | None = None

    def start_game(self, setup: GameSetup) -> None:
        descriptor = self.descriptor
        self._start_log(setup)
        self._start_request = StartGame(
            descriptor.member,
            descriptor.keep_state or self._is_reusable,
            setup.game_index,
            setup.variant_seed,
            setup.seat,
            setup.agent_seed,
            setup.start_position,
        )
        self._hides_information = setup.game.hides_information
        self._sent_action_count, self._move_setup_seconds, self._deferred_start = 0, 0.0, None
        if not (self._process and self._process.is_alive):
            self._warm_up_if_needed()
            self._connect(Purpose.GAME)
        elif self._is_reusable:
            self._deferred_start = self._start_request
            return
        assert self._process is not None
        self._process.setup_allowance = self._settings.start_seconds
        try:
            self._request_untimed(self._process, self._start_request, "start")
        except InputError as error:
            raise self._process.forfeit(Termination.ERROR, str(error)) from None
        except ForfeitError:
            self._kill_process()
            raise

    def request_move(self, state: object, history: History, seed: int, clock: Clock) -> MoveReply:
        process = self._process
        assert process is not None
        self._mark_log(f"ply {len(history)}")
        request: Request = RequestMove(
            self._describe_position(state, history), seed, clock, self._deferred_start
        )
        self._sent_action_count, self._clock, self._deferred_start = len(history), clock, None
        seconds = setup_seconds = allowance = 0.0
        task = f"move within {clock.time_left:.3g} s"
        # While the agent says that it imports or compiles, the time is drawn from its allowance.
        for _ in range(MAX_PAUSES):
            self._channel.queue(request)
            response, interval = process.wait_for(
                self._channel.poll, clock.time_left - seconds + allowance, task
            )
            setup_interval = min(interval, allowance)
            seconds, setup_seconds = seconds + interval - setup_interval, setup_seconds + setup_interval
            process.setup_allowance -= setup_interval
            if not isinstance(response, StopwatchChanged):
                break
            request, allowance = Continue(), process.setup_allowance if response.is_paused else 0.0
        if not isinstance(response, Moved):
            raise self._create_forfeit(process, response)
        self._move_setup_seconds += setup_seconds
        self._used_compiled_rules |= response.used_compiled_rules
        move = MoveRecord(response.action, response.nodes, response.depth, response.value, seconds)
        note = format_note(response.note)
        return MoveReply(
            move,
            note,
            response.counted_nodes,
            response.used_builtin_search,
            setup_seconds,
            response.principal_variation,
        )

    def end_game(self, reward: float) -> None:
        process = self._process
        used_compiled_rules, self._used_compiled_rules = self._used_compiled_rules, False
        if process is None:
            return
        game_index = self._start_request.game_index
        if used_compiled_rules and game_index not in self._compiled_games and not self.descriptor.keep_state:
            # The next game starts with a warm-up, which alone can store the kernels.
            self._compiled_games.add(game_index)
            self._warmed_games.discard(game_index)
            self._slow_games.setdefault(game_index, False)
            if self._is_stateless:
                self._kill_process()
        if self._is_stateless:
            return
        is_slow = self._settings.start_seconds - process.setup_allowance > WARM_UP_THRESHOLD_SECONDS
        if is_slow and not self.descriptor.keep_state:
            self._slow_games.setdefault(game_index, self._move_setup_seconds > 0)
        if process.is_alive:
            self._mark_log("end")
            with contextlib.suppress(ForfeitError, InputError):  # The result is already decided.
                self._request_untimed(process, EndGame(reward), "close")
        if not (self.descriptor.keep_state or self.reuses_process):
            self._kill_process()

    def list_agents(self) -> dict[str, str]:
        return self._query_new_fork(ListAgents(), dict[str, str])

    def validate_agent(self, member: Descriptor) -> bool:
        return self._query_new_fork(ValidateAgent(member.member, member.name), bool)

    def query_probabilities(
        self, member: Descriptor, game_index: int, lines: list[list[int]]
    ) -> list[dict[int, float]] | None:
        return self._query_new_fork(QueryProbabilities(member.member, game_index, lines), _Distributions)

    def call[Result](
        self, function: Callable[[], Result], result_type: type[Result], extra_seconds: float = 0.0
    ) -> Result:
        """Run Arena's own `function` in an agent process, within `start_time` plus `extra_seconds`."""
        return self._query_new_fork(CallFunction(pickle.dumps(function)), result_type, extra_seconds)

    def _describe_position(self, state: object, history: History) -> NewActions | MaskedPosition:
        if self._hides_information:
            return MaskedPosition(encode_state(state), list(history))
        return NewActions([action for action in history[self._sent_action_count :] if action is not None])

    def _prepare_template(self) -> None:
        self._is_stateless = is_stateless(self.descriptor, self._games)
        self._is_reusable = self._is_stateless and is_reusable(self.descriptor)
        self._slow_games: dict[int, bool] = {}
        """For each game in which the agent's set-up was slow, whether some of it was during moves."""
        self._warmed_games: set[int] = set()
        self._compiled_games: set[int] = set()
        """The games whose rules the agent has called often enough to load their kernels."""

    def _warm_up_if_needed(self) -> None:
        """Let the template import the agent's libraries, and the agent fill its kernel cache.

        The process that does so plays a game with fixed seeds, so it has no secret to pass on.
        """
        start = msgspec.structs.replace(self._start_request, variant_seed=0, agent_seed=0)
        if start.game_index in self._slow_games.keys() - self._warmed_games:
            self._warmed_games.add(start.game_index)
            _logger.debug("Warming up %s", self.descriptor.name)
            seconds = self._settings.start_seconds / 2 * self._slow_games[start.game_index]
            with contextlib.suppress(ForfeitError, InputError):
                request = WarmUp(start, seconds, self._clock, start.game_index in self._compiled_games)
                module_names = self._query_new_fork(request, list[str])
                if self._template and self._template.is_alive:
                    self._template.import_libraries(module_names)

    def _query_new_fork[Result](
        self, request: Request, result_type: type[Result], extra_seconds: float = 0.0
    ) -> Result:
        """Answer `request` in a process that will play no game."""
        process = self._connect(Purpose.PREPARATION)
        process.setup_allowance += extra_seconds
        try:
            return msgspec.msgpack.decode(
                self._request_untimed(process, request, "start").result, type=result_type
            )
        except msgspec.DecodeError as error:
            raise ForfeitError(Termination.CRASH, f"sent an invalid result: {error}") from None
        finally:
            self._kill_process()

    def _connect(self, purpose: Purpose) -> AgentProcess:
        process = self._fork(purpose)
        process.needs_suspension = not self._is_stateless
        self._channel = Channel(process.connection, RESPONSE_DECODER, MAX_RESPONSE_BYTES)
        return process

    def _request_untimed(self, process: AgentProcess, request: Request, task: str) -> Done:
        self._channel.queue(request)
        response = process.wait_for_setup(self._channel.poll, task)
        if isinstance(response, InputRefused):
            raise InputError(process.explain(response.message))
        if not isinstance(response, Done):
            raise self._create_forfeit(process, response)
        return response

    def _create_forfeit(self, process: AgentProcess, response: Response) -> ForfeitError:
        if not isinstance(response, Forfeited):
            return process.forfeit(Termination.CRASH, f"sent an unexpected {type(response).__name__} message")
        if response.termination is Termination.MEMORY:
            process.kill()
        details = process.explain(response.details)
        return ForfeitError(
            response.termination, details, response.candidate_action_sequences, response.called_observe
        )
