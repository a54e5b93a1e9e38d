"""The base of the players whose agents run in forks of a template process."""

from abc import ABC, abstractmethod

from ..core.agent import Clock
from ..core.history import History
from ..loading.descriptor import Descriptor
from ..match.player import GameSetup, MoveReply
from ..process.fork_server import ForkServer
from .agent_process import AgentProcess
from .settings import IsolationSettings
from .template import Template
from .template_protocol import Purpose


class IsolatedPlayer(ABC):
    """A `Player` and an `EntrantInspector`. Its processes start when needed, and again after being killed."""

    reuses_process = False
    """Whether a Python agent's games share a process. Its file is still imported again for each game."""

    def __init__(
        self,
        descriptor: Descriptor,
        games: list[Descriptor],
        settings: IsolationSettings,
        fork_server: ForkServer,
    ) -> None:
        self.descriptor, self._games, self._settings = descriptor, games, settings
        self._fork_server = fork_server
        self._template: Template | None = None
        self._process: AgentProcess | None = None
        self._output = b""
        self._game_id: int | None = None

    @abstractmethod
    def start_game(self, setup: GameSetup) -> None: ...

    @abstractmethod
    def request_move(self, state: object, history: History, seed: int, clock: Clock) -> MoveReply: ...

    @abstractmethod
    def end_game(self, reward: float) -> None: ...

    @abstractmethod
    def list_agents(self) -> dict[str, str]: ...

    @abstractmethod
    def validate_agent(self, member: Descriptor) -> bool: ...

    def query_probabilities(
        self, member: Descriptor, game_index: int, lines: list[list[int]]
    ) -> list[dict[int, float]] | None:
        """The protocol of programs has no such request."""
        return None

    def adopt_entrant(self, descriptor: Descriptor) -> None:
        """Play the validated `descriptor`. The template is kept, unless it holds other files."""
        self._kill_process()
        if (descriptor.files, descriptor.data_files) != (self.descriptor.files, self.descriptor.data_files):
            self.close()
        self.descriptor = descriptor

    def take_output(self) -> bytes:
        output, self._output = self._output, b""
        return output + (self._template.child.output.take_output() if self._template else b"")

    def close(self) -> None:
        self._kill_process()
        if self._template:
            self._template.close()
            self._output += self._template.child.output.take_output()
        self._template = None

    def _start_log(self, setup: GameSetup) -> None:
        self._game_id = setup.game_id
        self._get_template()
        self._mark_log("start")

    def _mark_log(self, step: str) -> None:
        """Attribute what the agent prints from now on to `step` of the current game."""
        if self._template and self._game_id is not None:
            self._template.child.output.mark_step(self._game_id, step)

    def _get_template(self) -> Template:
        if not (self._template and self._template.is_alive):
            self.close()
            self._template = Template(self.descriptor, self._games, self._settings, self._fork_server)
            self._template.configure()
            self._prepare_template()
        return self._template

    @abstractmethod
    def _prepare_template(self) -> None:
        """Called for each new template."""

    def _fork(self, purpose: Purpose) -> AgentProcess:
        self._kill_process()
        template = self._get_template()
        self._process = AgentProcess(template, purpose, self._settings, is_python=not self.descriptor.command)
        return self._process

    def _kill_process(self) -> None:
        if self._process:
            self._process.kill()
        self._process = None
