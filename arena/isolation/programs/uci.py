"""The Universal Chess Interface, as the referee speaks it to an engine."""

import contextlib
import re
from math import inf
from time import perf_counter

from ...core.agent import Clock
from ...core.game import Game
from ...core.history import History
from ...core.notation import create_start_state
from ...errors import InputError
from ...loading.engines import EngineSettings
from ...match.forfeits import ForfeitError, Termination
from ...match.player import UNKNOWN, GameSetup, MoveRecord, MoveReply
from ...process.channel import LineChannel, ProtocolError
from ..agent_process import AgentProcess
from .codec import MAX_LINE_BYTES, quote_output
from .uci_options import format_option_commands, parse_declarations
from .uci_search import format_go_command, parse_statistics, parse_variation

MAX_RESPONSE_BYTES = 2**24
"""How much an engine may write between a request and its answer."""
STANDARD_POSITION = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
_FEN = re.compile(r"([1-8pnbrqkPNBRQK]+/){7}[1-8pnbrqkPNBRQK]+ [wb] [KQkq-]+ \S+ \d+ \d+")
_COMMANDS = frozenset(b"id uciok readyok bestmove copyprotection registration info option".split())


def validate_chess(game: Game[object], game_name: str) -> None:
    """Raise `InputError` unless `game` formats its states as the FEN of a chess position."""
    try:
        position = game.format_state(game.initial())
    except InputError:
        position = ""
    if not _FEN.fullmatch(position):
        raise InputError(f"a UCI engine plays only chess, not {game_name}")


def _format_position(game: Game[object], start_position: str | None) -> bytes:
    fen = game.format_state(create_start_state(game, start_position))
    return b"position startpos" if fen == STANDARD_POSITION else f"position fen {fen}".encode()


def _find_command(output: bytes, command: bytes) -> list[bytes] | None:
    """The arguments of the last `command` in `output`. Unknown tokens may precede it on its line."""
    if command in output:
        for line in reversed(output.splitlines()):
            if command in (tokens := line.split()):
                index = tokens.index(command)
                if _COMMANDS.isdisjoint(tokens[:index]):
                    return tokens[index + 1 :]
    return None


class UciCodec:
    """It never sends ``go ponder`` or ``go infinite``, so an engine searches only on its own clock."""

    def __init__(self, process: AgentProcess, settings: EngineSettings) -> None:
        self._process, self._settings = process, settings
        self._channel = LineChannel(process.connection, MAX_LINE_BYTES)
        self._is_initialised = False
        self._game: Game[object] | None = None
        self._clock: Clock | None = None

    def initialise_engine(self) -> None:
        """Switch the engine to UCI and set its options. Raise `InputError` for an invalid option."""
        output = self._request_setup(b"uci", b"uciok")
        declared, memory_megabytes = parse_declarations(output.splitlines()), self._process.memory_megabytes
        for command in format_option_commands(declared, self._settings.options, memory_megabytes):
            self._channel.queue(command.encode())
        output += self._request_setup(b"isready", b"readyok")
        if _find_command(output, b"copyprotection") == [b"error"]:
            raise InputError("the engine's copy protection check failed")
        if _find_command(output, b"registration") == [b"error"]:
            self._channel.queue(b"register later")
        self._is_initialised = True

    def start_game(self, setup: GameSetup, game_name: str) -> None:
        if not self._is_initialised:
            try:
                self.initialise_engine()
            except InputError as error:  # The engine has changed since its validation.
                raise self._process.forfeit(Termination.ERROR, str(error)) from None
        self._position, self._sent_move_count = _format_position(setup.game, setup.start_position), 0
        if setup.game is not self._game:
            self._game = game = setup.game
            self._action_names = [game.action_name(action).encode() for action in range(game.action_count)]
            self._actions = {name: action for action, name in enumerate(self._action_names)}
        self._channel.queue(b"ucinewgame")
        self._request_setup(b"isready", b"readyok")

    def request_move(self, state: object, history: History, seed: int, clock: Clock) -> MoveReply:
        if history and not self._sent_move_count:
            self._position += b" moves"
        for action in history[self._sent_move_count :]:
            assert action is not None
            self._position += b" " + self._action_names[action]
        self._sent_move_count = len(history)
        if clock is not self._clock:
            self._clock, self._go_command = clock, format_go_command(self._settings, clock)
            self._timeout, self._stop_seconds = clock.time_left, Clock(clock.time_left).allowance
            self._task = f"send bestmove within {self._timeout:.3g} s"
        self._queue_request(self._position + b"\n" + self._go_command, b"bestmove", self._stop_seconds)
        try:
            arguments, seconds = self._process.wait_for(self._poll, self._timeout, self._task)
        except ForfeitError as forfeit:
            raise self._add_last_line(forfeit) from None
        name = arguments[0] if arguments else b""
        if (action := self._actions.get(name.lower())) is None:
            details = f"sent bestmove {quote_output(name)}, which is not a move"
            raise self._process.forfeit(Termination.ILLEGAL, details)
        nodes, depth, value = parse_statistics(output := bytes(self._output))
        variation = tuple(self._actions.get(move, UNKNOWN) for move in parse_variation(output, name))
        return MoveReply(MoveRecord(action, nodes, depth, value, seconds), principal_variation=variation)

    def end_game(self, reward: float) -> None:
        """The protocol has no such message."""

    def _request_setup(self, request: bytes, expected_command: bytes) -> bytes:
        """Return all that the engine wrote in response."""
        self._queue_request(request, expected_command, inf)
        task = f"answer {request.decode()} with {expected_command.decode()}"
        try:
            self._process.wait_for_setup(self._poll, task)
        except ForfeitError as forfeit:
            raise self._add_last_line(forfeit) from None
        return bytes(self._output)

    def _queue_request(self, request: bytes, expected_command: bytes, stop_seconds: float) -> None:
        self._expected_command, self._output = expected_command, bytearray()
        self._stop_time = perf_counter() + stop_seconds
        self._channel.queue(request)
        # An engine that finds the request when it is resumed wakes once, not twice. `_poll` handles errors.
        with contextlib.suppress(OSError):
            self._channel.flush()

    def _poll(self) -> list[bytes] | None:
        """Read the lines that have arrived, and return the arguments of the expected command, if any."""
        if perf_counter() > self._stop_time:
            self._channel.queue(b"stop")
            self._stop_time = inf
        lines = self._channel.poll_lines()
        self._output += lines
        if len(self._output) > MAX_RESPONSE_BYTES:
            expected = self._expected_command.decode()
            raise ProtocolError(f"wrote over {MAX_RESPONSE_BYTES:,} bytes without {expected}")
        return _find_command(lines, self._expected_command)

    def _add_last_line(self, forfeit: ForfeitError) -> ForfeitError:
        """Engines report errors on standard output, which is not in their log."""
        if not (lines := bytes(self._output[-MAX_LINE_BYTES:]).strip().splitlines()):
            return forfeit
        details = f"{forfeit.details}; its last line on standard output was {quote_output(lines[-1])}"
        return ForfeitError(forfeit.termination, details)
