"""A process that plays batches, and the parent's handle to it."""

import contextlib
import logging
import pickle
import socket
from typing import NamedTuple

import msgspec
import pyarrow as pa

from ...errors import ArenaError, GameError
from ...isolation.pool import AgentProcessPool
from ...isolation.settings import IsolationSettings
from ...process.channel import Channel
from ...process.child_process import ChildProcess, describe_exit
from ...process.watchdog import Watchdog
from ...storage.schema import ResultBatch
from ...utils.text import escape_control_characters
from ..manifest import RunManifest
from ..scheduling.schedule import ScheduledGames
from .batch_runner import BatchRunner

SEND_TIMEOUT_SECONDS = 120.0

_logger = logging.getLogger(__name__)


class WorkerSetup(NamedTuple):
    manifest: RunManifest
    isolation_settings: IsolationSettings
    """With the private paths, which the manifest does not store."""


class _Played(msgspec.Struct, tag=True):
    """A `ResultBatch`, with its tables as Arrow streams."""

    stop_id: int
    games: bytes
    moves: bytes
    logs: dict[str, bytes]
    seconds: float
    unenforced: tuple[str, ...]


class _GameFailed(msgspec.Struct, tag=True):
    message: str


def serve(connection: socket.socket) -> None:
    """The worker's main function. Requests are pickles, since the worker trusts its parent."""
    channel = Channel(connection, msgspec.msgpack.Decoder(bytes))
    (manifest, isolation_settings), idle_timeout, precompiled_fraction = pickle.loads(channel.receive())
    unenforced = tuple(manifest.find_unenforced_protections())
    pool = AgentProcessPool(manifest.games, isolation_settings)
    with contextlib.closing(pool), contextlib.suppress(TimeoutError):
        runner = BatchRunner(manifest, pool)
        runner.precompile(precompiled_fraction)
        while True:
            connection.settimeout(idle_timeout)
            games = pickle.loads(channel.receive())
            connection.settimeout(None)
            try:
                batch = runner.play_batch(games)
            except GameError as error:
                channel.send(_GameFailed(escape_control_characters(str(error))))
            else:
                tables = (_serialize_table(batch.games), _serialize_table(batch.moves))
                channel.send(_Played(batch.ids.stop, *tables, batch.logs, batch.seconds, unenforced))


class Worker:
    """With an `idle_timeout`, its process exits after that many seconds without work."""

    def __init__(self, setup: WorkerSetup, idle_timeout: float | None = None) -> None:
        self._setup, self._idle_timeout = setup, idle_timeout
        self._watchdog = Watchdog()
        self._child: ChildProcess[_Played | _GameFailed] | None = None
        self._is_closed = False

    def start(self, precompiled_fraction: float = 0.0) -> ChildProcess[_Played | _GameFailed]:
        """Start the process, which calls `BatchRunner.precompile` before it plays."""
        decoder = msgspec.msgpack.Decoder(_Played | _GameFailed)
        child = self._child = ChildProcess(__name__, decoder, self._watchdog)
        if self._is_closed:
            self.close()
        message = (self._setup, self._idle_timeout, precompiled_fraction)
        child.send(pickle.dumps(message), SEND_TIMEOUT_SECONDS)
        return child

    def play_batch(self, games: ScheduledGames, attempts: int = 2) -> ResultBatch:
        """A process that exits is replaced once, since it may have been idle or killed from outside."""
        child = self._child or self.start()
        child.send(pickle.dumps(games), SEND_TIMEOUT_SECONDS)
        try:
            while (response := child.receive()) is None:
                pass
        except EOFError:
            self._child = None
            exit_description = describe_exit(child.wait_for_exit(), child.read_output_tail())
            if attempts > 1 and not self._is_closed:
                _logger.info("Replacing a worker that exited: %s", exit_description)
                return self.play_batch(games, attempts - 1)
            _logger.info("A second worker exited: %s", exit_description)
            cause = "; ".join(line.strip() for line in exit_description.splitlines()[-2:])
            raise ArenaError(
                f"a worker died twice in the batch from game {games.first_id}, "
                f"perhaps in a game's own code: {cause}"
            ) from None
        if isinstance(response, _GameFailed):
            raise GameError(response.message)
        game_rows, move_rows = (
            pa.ipc.open_stream(data).read_all() for data in (response.games, response.moves)
        )
        return ResultBatch(
            range(games.first_id, response.stop_id),
            game_rows,
            move_rows,
            response.logs,
            response.seconds,
            response.unenforced,
        )

    def close(self) -> None:
        self._is_closed = True
        if child := self._child:
            child.kill()
        self._watchdog.close()


def _serialize_table(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as stream:
        stream.write_table(table)
    return bytes(sink.getvalue())
