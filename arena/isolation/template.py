"""The referee's handle to an agent's template process."""

import contextlib
import socket
from hashlib import blake2b
from time import perf_counter

import msgspec

from ..compiler.cache_directories import get_agent_cache_directory, get_shared_cache_directory
from ..loading.descriptor import Descriptor
from ..match.forfeits import ForfeitError, Termination
from ..process.child_process import RESPONSE_TIMEOUT_SECONDS, ChildProcess, describe_exit
from ..process.fork_server import CAN_FORK, ForkServer
from ..process.process_tree import ProcessTree
from .protocol import InputRefused
from .settings import IsolationSettings
from .template_protocol import (
    TEMPLATE_RESPONSE_DECODER,
    Configure,
    Fork,
    ImportLibraries,
    Purpose,
    Reap,
    TemplateRequest,
)


class Template:
    """It has at most one fork at a time. Any failure of the template itself raises `ForfeitError`."""

    def __init__(
        self, agent: Descriptor, games: list[Descriptor], settings: IsolationSettings, fork_server: ForkServer
    ) -> None:
        self.is_sandboxed = settings.is_sandboxed(agent)
        self.is_alive, self._watchdog = True, fork_server.watchdog
        self.child = ChildProcess(
            f"{__package__}.template_server", TEMPLATE_RESPONSE_DECODER, self._watchdog, fork_server.launch
        )
        self._cache_directory = get_agent_cache_directory(_hash_agent(agent))
        for directory in (get_shared_cache_directory(), self._cache_directory) if self.is_sandboxed else ():
            with contextlib.suppress(OSError):
                directory.mkdir(parents=True, exist_ok=True)
        self._configuration = Configure(agent, games, settings, str(self._cache_directory))

    def configure(self) -> None:
        self._request(self._configuration)

    def fork(self, purpose: Purpose) -> tuple[ProcessTree, socket.socket]:
        self.child.clear_output_tail()
        if not CAN_FORK:
            self._request(Fork(purpose, is_in_place=True))
            return ProcessTree(self.child.pid, self.child.pid), self.child.connection.dup()
        try:
            pid, (descriptor,) = self.child.request_descriptors(Fork(purpose))
        except EOFError, ValueError:
            raise self._kill_and_forfeit() from None
        self._watchdog.register(pid)
        return ProcessTree(pid, self.child.pid), socket.socket(fileno=descriptor)

    def reap(self, tree: ProcessTree) -> int:
        """End a fork with all that it left behind, and return its exit code."""
        tree.kill()
        if not CAN_FORK:
            self.is_alive = False
            return self.child.wait_for_exit()
        self._watchdog.unregister(tree.pid)
        try:
            return self._request(Reap())
        except ForfeitError:  # The next game starts a new template.
            return self.child.wait_for_exit()

    def import_libraries(self, module_names: list[str]) -> None:
        self._request(ImportLibraries(module_names))

    def close(self) -> None:
        self.is_alive = False
        self.child.kill()

    def _request(self, request: TemplateRequest) -> int:
        self.child.send(request, RESPONSE_TIMEOUT_SECONDS)
        deadline = perf_counter() + RESPONSE_TIMEOUT_SECONDS
        with contextlib.suppress(EOFError):
            while perf_counter() < deadline:
                if isinstance(response := self.child.receive(), InputRefused):
                    self.close()
                    raise ForfeitError(Termination.ERROR, response.message)
                if response:
                    return response.exit_code
        raise self._kill_and_forfeit()

    def _kill_and_forfeit(self) -> ForfeitError:
        self.is_alive = False
        return ForfeitError(
            Termination.CRASH, describe_exit(self.child.wait_for_exit(), self.child.read_output_tail())
        )


def _hash_agent(agent: Descriptor) -> str:
    """Only the same code at the same path shares a cache, since loading a kernel executes it."""
    return blake2b(msgspec.msgpack.encode([agent.target, agent.files]), digest_size=12).hexdigest()
