"""The child's side of an isolated Python agent.

The process has its own copy of the game and receives only the moves that have been played, or its masked
state: never the referee's state, another agent or future chance events.
"""

import contextlib
import os
import pickle
import socket
import sys
from pathlib import Path
from time import perf_counter

import msgspec

from ..adapters.compiled_rules import find_compiled_rules, load_compiled_rules
from ..core.game import Game
from ..core.notation import create_start_state
from ..core.playout import iterate_playout
from ..errors import InputError
from ..loading.descriptor import Descriptor
from ..loading.importer import USER_PACKAGE_PREFIX
from ..match.fault_attribution import create_forfeit
from ..match.forfeits import ForfeitError
from ..match.game_loop import MAX_GAME_PLIES
from ..match.local_player import LocalPlayer
from ..match.player import GameSetup
from ..process.channel import Channel
from ..process.output_capture import redirect_to_null
from ..utils.stopwatch import stopwatch
from ..utils.text import escape_control_characters
from .inspection import LocalInspector
from .protocol import (
    REQUEST_DECODER,
    CallFunction,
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
from .state_transfer import StateDecoder


class AgentServer:
    """The template creates it, and each fork calls `serve`."""

    def __init__(self, descriptor: Descriptor, games: list[Game[object]], memory_megabytes: int) -> None:
        self._descriptor, self._games = descriptor, games
        self._inspector = LocalInspector(descriptor, games, memory_megabytes, compiles=True)
        self._player = LocalPlayer(descriptor)
        if descriptor.spec.is_file:
            descriptor.package.compile_sources()

    def serve(self, connection: socket.socket) -> None:
        self._channel = Channel(connection, REQUEST_DECODER)
        self._pid = os.getpid()
        if self._descriptor.working_directory:
            sys.path.append(str(Path.cwd()))  # For `importlib.import_module` of a sibling.
        while True:
            request = self._channel.receive()
            try:
                response = self._handle_request(request)
            except InputError as error:
                response = InputRefused(escape_control_characters(str(error)))
            except BaseException as error:
                forfeit = (
                    error
                    if isinstance(error, ForfeitError)
                    else create_forfeit(error.__cause__ or error, None)
                )
                response = Forfeited(
                    forfeit.termination,
                    forfeit.details,
                    forfeit.candidate_action_sequences,
                    forfeit.called_observe,
                )
            self._channel.send(response)

    def _handle_request(self, request: Request) -> Response:
        result: object = None
        match request:
            case RequestMove():
                return self._request_move(request)
            case StartGame():
                self._start_game(request)
            case EndGame():
                self._player.end_game(request.reward)
            case WarmUp():
                result = self._warm_up(request)
            case ListAgents():
                result = self._inspector.list_agents()
            case ValidateAgent():
                self._descriptor.member, self._descriptor.name = request.member, request.name
                result = self._inspector.validate_agent(self._descriptor)
            case QueryProbabilities():
                self._descriptor.member = request.member
                result = self._inspector.query_probabilities(
                    self._descriptor, request.game_index, request.lines
                )
            case CallFunction():
                result = pickle.loads(request.pickled_call)()
        return Done(msgspec.Raw(msgspec.msgpack.encode(result)))

    def _start_game(self, request: StartGame) -> None:
        self._descriptor.member, self._descriptor.keep_state = request.member, request.keep_state
        self._game = self._games[request.game_index].variant(request.variant_seed)
        self._state = create_start_state(self._game, request.start_position)
        self._history: list[int | None] = []
        self._decoder = StateDecoder(self._game, request.seat) if self._game.hides_information else None
        self._player.start_game(
            GameSetup(
                self._game,
                request.game_index,
                request.variant_seed,
                request.seat,
                request.agent_seed,
                start_position=request.start_position,
            )
        )

    def _request_move(self, request: RequestMove) -> Moved:
        if request.start:
            self._start_game(request.start)
        match request.position:
            case NewActions(actions):
                for action in actions:
                    self._state = self._game.play(self._state, action)
                self._history += actions
            case MaskedPosition(encoded_state, history):
                assert self._decoder is not None
                self._state, self._history = self._decoder.decode(encoded_state), history
        stopwatch.listener = self._report_pause
        try:
            reply = self._player.request_move(self._state, self._history, request.seed, request.clock)
        finally:
            stopwatch.listener = None
        action, nodes, depth, value, _ = reply.move
        used_compiled_rules = find_compiled_rules(self._game) is not None
        return Moved(
            action,
            nodes,
            depth,
            value,
            reply.note,
            reply.counted_nodes,
            reply.used_builtin_search,
            used_compiled_rules,
            reply.principal_variation,
        )

    def _report_pause(self, is_paused: bool) -> None:
        if os.getpid() == self._pid:  # The agent's own children share the socket, but must not use it.
            self._channel.send(StopwatchChanged(is_paused))
            self._channel.receive()

    def _warm_up(self, request: WarmUp) -> list[str]:
        known_modules, deadline = set(sys.modules), perf_counter() + request.seconds
        for standard_descriptor in (1, 2):
            redirect_to_null(standard_descriptor, os.O_WRONLY)
        self._start_game(request.start)
        game = self._game
        if request.compiles_rules:
            load_compiled_rules(game)
        for state in iterate_playout(game, self._state, 0, MAX_GAME_PLIES):
            if perf_counter() > deadline or game.is_over(state):
                break
            if game.player(state) == request.start.seat:
                with contextlib.suppress(ForfeitError):
                    self._player.request_move(
                        game.mask_state(state, request.start.seat), [], 0, request.clock
                    )
        new_modules = [name for name in sys.modules if name not in known_modules]
        from ..loading.pickling import is_user_module

        return [
            name for name in new_modules if not (name.startswith(USER_PACKAGE_PREFIX) or is_user_module(name))
        ]
