"""An agent's template process, which is forked for each game.

It has imported Arena, the games and the agent's libraries, but never runs the agent's code. Every game
therefore starts from the same memory, and nothing that the agent does survives its game.
"""

import contextlib
import gc
import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
import warnings
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import numpy as np

from ..adapters.compiled_rules import MIN_MEMORY_MEGABYTES, MIN_START_SECONDS, disable_compiled_rules
from ..compiler.cache_directories import use_private_cache
from ..errors import InputError
from ..loading.engines import GAME_DIRECTORIES
from ..loading.registry import GAMES
from ..process.channel import Channel
from ..process.libc import adopt_orphans, mount_private_tmpfs
from ..process.process_tree import kill_processes, list_descendants
from ..process.sandbox import list_unenforced_protections
from ..utils.directories import empty_directory
from ..utils.file_snapshot import use_mirror
from ..utils.text import escape_control_characters
from .agent_server import AgentServer
from .confinement import Confinement
from .program_exec import execute_program
from .protocol import InputRefused
from .template_protocol import (
    TEMPLATE_REQUEST_DECODER,
    Configure,
    Fork,
    ImportLibraries,
    Purpose,
    Ready,
    Reap,
)
from .workspace import Workspace


class TemplateServer:
    def __init__(self, connection: socket.socket, request: Configure) -> None:
        np.random.seed()  # Every template inherits the same state. Only `random` is reseeded by a fork.
        self._connection, self._agent = connection, request.agent
        agent, settings = request.agent, request.settings
        is_sandboxed = settings.is_sandboxed(agent)
        is_confined = is_sandboxed and sys.platform == "linux"
        self._workspace = workspace = Workspace()
        if is_confined:
            mount_private_tmpfs(workspace.temporary_directory, settings.memory_megabytes)
        self._private_cache = Path(request.cache_directory) if is_sandboxed else None
        # The games are the host's code, and may read the host's files.
        games = [game.make_game() for game in request.games if not agent.command]
        if settings.start_seconds < MIN_START_SECONDS or settings.memory_megabytes < MIN_MEMORY_MEGABYTES:
            disable_compiled_rules()
        self._agent_server = AgentServer(agent, games, settings.memory_megabytes)
        self._enter_working_directory(is_sandboxed, settings.allow_read)
        agent.data_files = {}  # They would count as the agent's memory.

        if agent.command:
            os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), *GAME_DIRECTORIES])

        self._confinement = None
        if is_confined:
            words = [*self._resolve_command(), *agent.build_command.split()]
            if agent.owned_directory:  # An entrant wrote the command, and could name any path.
                words = [word for word in words if Path(word).name == word]
            self._confinement = Confinement(
                settings, workspace, request.cache_directory, words, list(agent.files)
            )
            self._confinement.confine_template()
        tempfile.tempdir = os.environ["TMPDIR"] = str(workspace.temporary_directory)
        if is_sandboxed:
            os.environ["HOME"] = tempfile.tempdir
        adopt_orphans()
        _make_fork_the_default_start_method()
        self.import_libraries([])

    def import_libraries(self, module_names: list[str]) -> None:
        for name in module_names:
            if not name.endswith("__main__"):
                with contextlib.suppress(Exception, SystemExit):
                    import_module(name)
        if "arena.compiler.backend" in sys.modules:
            from ..compiler.backend import prepare_for_fork

            prepare_for_fork()
        gc.freeze()  # A collection in a fork would copy every page that holds an object.

    def fork(self, purpose: Purpose) -> None:
        if self._confinement:
            self._confinement.prepare_fork(purpose)
        referee_socket, agent_socket = socket.socketpair()
        with referee_socket, agent_socket:
            with warnings.catch_warnings(action="ignore"):  # A library may have started an idle thread.
                self._pid, self._purpose = os.fork(), purpose
            if self._pid == 0:
                referee_socket.close()
                self._connection.close()
                os.setpgid(0, 0)
                self._run_agent(agent_socket, purpose)
            with contextlib.suppress(OSError):  # Whichever process runs first creates the group.
                os.setpgid(self._pid, self._pid)
            socket.send_fds(self._connection, [b"%d" % self._pid], [referee_socket.fileno()])

    def become_agent(self, purpose: Purpose) -> NoReturn:
        """Where the system has no `fork`, a template serves one game, and builds a program for each."""
        if self._confinement:
            self._confinement.prepare_fork(purpose)
        if self._agent.build_command:
            subprocess.run(self._agent.build_command, shell=True, check=True)
        self._run_agent(self._connection, purpose)

    def reap(self) -> int:
        """Kill the fork and its descendants, delete their files, and return the fork's exit code."""
        with contextlib.suppress(OSError):
            os.killpg(self._pid, signal.SIGKILL)
        os.kill(self._pid, signal.SIGKILL)
        exit_code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        with contextlib.suppress(ChildProcessError):
            while orphans := list_descendants(os.getpid()):
                kill_processes(orphans)
                os.wait()
        empty_directory(self._workspace.temporary_directory)
        if self._purpose is Purpose.BUILD:
            self._workspace.make_files_executable()
        return exit_code

    def _enter_working_directory(self, is_sandboxed: bool, readable_paths: tuple[str, ...]) -> None:
        """Outside the sandbox a Python agent may write to its data, so it gets the original if possible."""
        agent = self._agent
        if is_sandboxed or agent.command or (agent.data_files and not Path(agent.working_directory).is_dir()):
            self._workspace.copy_files(agent, readable_paths)
            use_mirror(self._workspace.files_directory)
            os.chdir(self._workspace.get_copy(agent.working_directory))
        elif agent.data_files:
            os.chdir(agent.working_directory)

    def _resolve_command(self) -> list[str]:
        return self._workspace.resolve_command(self._agent) if self._agent.command else []

    def _run_agent(self, connection: socket.socket, purpose: Purpose) -> NoReturn:
        try:
            command = self._resolve_command()
            if self._confinement:
                self._confinement.confine_fork()
            if self._private_cache:  # Never in the template: the agent wrote it, and loading executes it.
                use_private_cache(self._private_cache)
            if purpose is Purpose.BUILD:
                execute_program(self._agent.build_command, connection, is_player=False)
            if command and purpose is Purpose.PREPARATION:
                os._exit(0 if shutil.which(command[0]) else 1)
            if command:
                execute_program(command, connection, is_player=True)
            self._agent_server.serve(connection)
        except EOFError, ConnectionError:
            pass
        except BaseException as error:
            print(*traceback.format_exception_only(error), file=sys.stderr)
        finally:
            os._exit(1)


def _make_fork_the_default_start_method() -> None:
    """The other methods of `multiprocessing` import the agent's module by name, which no new process can.

    Unlike `set_start_method`, this lets the agent make that call itself.
    """
    if "fork" in multiprocessing.get_all_start_methods():
        multiprocessing.context._default_context._default_context = multiprocessing.get_context("fork")  # type: ignore[attr-defined]


def preload() -> None:
    """Fill the caches that every template needs. The `ForkServer` calls it, and knows no agent."""
    GAMES.list_names()
    list_unenforced_protections()
    import_module("numpy.random")


def serve(connection: socket.socket) -> None:
    channel = Channel(connection, TEMPLATE_REQUEST_DECODER)
    while True:
        match request := channel.receive():
            case Configure():
                try:
                    server = TemplateServer(connection, request)
                except InputError as error:
                    channel.send(InputRefused(escape_control_characters(str(error))))
                    return
                channel.send(Ready())
            case Fork(is_in_place=True):
                channel.send(Ready())
                server.become_agent(request.purpose)
            case Fork():
                server.fork(request.purpose)
            case Reap():
                channel.send(Ready(server.reap()))
            case ImportLibraries():
                server.import_libraries(request.module_names)
                channel.send(Ready())
