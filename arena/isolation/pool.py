"""A least-recently-used pool of agent processes."""

import logging
import os
from collections import OrderedDict, defaultdict
from collections.abc import Iterable
from functools import partial

from ..loading.descriptor import Descriptor
from ..process.child_process import launch_interpreter
from ..process.fork_server import ForkServer
from ..process.watchdog import Watchdog
from .confinement import filter_environment
from .isolated_player import IsolatedPlayer
from .programs.player import ProgramPlayer
from .remote_player import RemotePlayer
from .settings import IsolationSettings

MAX_PROCESSES = 64
"""For one worker. Agents that keep their state do not count, and are never evicted."""

_logger = logging.getLogger(__name__)


class AgentProcessPool:
    def __init__(self, games: list[Descriptor], settings: IsolationSettings) -> None:
        self._games, self._settings = games, settings._replace(private_paths=())
        self.add_private_paths(settings.private_paths)
        self._watchdog = Watchdog()
        self._trusted_server = ForkServer(self._watchdog, launch_interpreter)
        # The parent's `sys.path` includes its script's directory, which may hold other entrants.
        self._sandbox_server = ForkServer(
            self._watchdog, partial(launch_interpreter, environment=filter_environment(), search_path=())
        )
        self._players: OrderedDict[str, IsolatedPlayer] = OrderedDict()
        self._evicted_output = defaultdict[str, bytes](bytes)

    def add_private_paths(self, paths: Iterable[str]) -> None:
        """Hide `paths` from the players that are created from now on. Each is resolved only here."""
        private_paths = {*self._settings.private_paths, *map(os.path.realpath, paths)}
        self._settings = self._settings._replace(private_paths=tuple(sorted(private_paths)))

    def get_player(self, descriptor: Descriptor) -> IsolatedPlayer:
        if descriptor.name not in self._players:
            self.add_player(self.create_player(descriptor))
        self._players.move_to_end(descriptor.name)
        return self._players[descriptor.name]

    def create_player(self, descriptor: Descriptor) -> IsolatedPlayer:
        """A player that is not yet in the pool."""
        player_type = ProgramPlayer if descriptor.command else RemotePlayer
        fork_server = (
            self._sandbox_server if self._settings.is_sandboxed(descriptor) else self._trusted_server
        )
        return player_type(descriptor, self._games, self._settings, fork_server)

    def add_player(self, player: IsolatedPlayer) -> None:
        evictable = [name for name, other in self._players.items() if not other.descriptor.keep_state]
        if len(evictable) >= MAX_PROCESSES:
            _logger.debug("Evicting %s from the pool of %d processes", evictable[0], MAX_PROCESSES)
            self._remove_player(evictable[0])
        self._players[player.descriptor.name] = player

    def take_output(self) -> dict[str, bytes]:
        """What each agent has printed since the last call."""
        output, self._evicted_output = self._evicted_output, defaultdict(bytes)
        for name, player in self._players.items():
            output[name] += player.take_output()
        return {name: text for name, text in output.items() if text}

    def close(self) -> None:
        for name in list(self._players):
            self._remove_player(name)
        self._trusted_server.close()
        self._sandbox_server.close()
        self._watchdog.close()

    def _remove_player(self, name: str) -> None:
        player = self._players.pop(name)
        player.close()
        self._evicted_output[name] += player.take_output()
