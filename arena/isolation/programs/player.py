"""The referee's side of an agent in any language, which speaks through its standard streams."""

import contextlib

from ...core.agent import Clock
from ...core.history import History
from ...errors import InputError, prefix_errors
from ...loading.descriptor import Descriptor
from ...match.forfeits import ForfeitError, Termination
from ...match.player import GameSetup, MoveReply
from ...process.fork_server import CAN_FORK
from ..agent_process import AgentProcess
from ..isolated_player import IsolatedPlayer
from ..template_protocol import Purpose
from .codec import Codec
from .json_lines import JsonLinesCodec
from .uci import UciCodec, validate_chess

BUILD_SECONDS = 300.0


class ProgramPlayer(IsolatedPlayer):
    """The program is suspended except on its own turn.

    It is killed after its game, unless it keeps its state or is an engine, which its codec resets.
    """

    def start_game(self, setup: GameSetup) -> None:
        self._start_log(setup)
        process = self._process
        if process is None or not process.is_alive:
            process = self._fork(Purpose.GAME)
            self._codec = self._create_codec(process)
        process.setup_allowance = self._settings.start_seconds
        self._codec.start_game(setup, self._games[setup.game_index].name)

    def request_move(self, state: object, history: History, seed: int, clock: Clock) -> MoveReply:
        self._mark_log(f"ply {len(history)}")
        return self._codec.request_move(state, history, seed, clock)

    def end_game(self, reward: float) -> None:
        if self._process and self._process.is_alive:
            self._mark_log("end")
            with contextlib.suppress(ForfeitError):  # The result is already decided.
                self._codec.end_game(reward)
        if not (self.descriptor.keep_state or self.descriptor.engine):
            self._kill_process()

    def list_agents(self) -> dict[str, str]:
        return {"": ""}

    def validate_agent(self, member: Descriptor) -> bool:
        """Build the program and find its command. Only an engine is run, to check its options."""
        with prefix_errors(member.name):
            for game in self._games if member.engine else ():
                validate_chess(game.make_game().variant(0), game.name)
            try:
                if self._fork(Purpose.PREPARATION).run_to_exit(self._settings.start_seconds, "start"):
                    raise InputError(f"there is no command {member.command[0]!r} on PATH or among its files")
                if member.engine:
                    UciCodec(self._fork(Purpose.GAME), member.engine).initialise_engine()
            except ForfeitError as forfeit:
                raise InputError(forfeit.details) from None
        return member.keep_state

    def _create_codec(self, process: AgentProcess) -> Codec:
        engine = self.descriptor.engine
        return UciCodec(process, engine) if engine else JsonLinesCodec(process)

    def _prepare_template(self) -> None:
        if self.descriptor.build_command and CAN_FORK:
            try:
                self._build_program()
            except ForfeitError:
                self.close()
                raise

    def _build_program(self) -> None:
        process = self._fork(Purpose.BUILD)
        if process.run_to_exit(BUILD_SECONDS, "build") != 0:
            raise ForfeitError(Termination.ERROR, f"the build failed:\n{process.describe_exit()}")
