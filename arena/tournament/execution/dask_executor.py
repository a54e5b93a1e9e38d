"""Plays batches on a Dask cluster."""

import logging
import pickle
import threading
import uuid
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, suppress

from ...errors import ArenaError, InputError, prefix_errors
from ...storage.schema import ResultBatch
from ...utils.extras import require_extra
from ..scheduling.schedule import ScheduledGames
from .build_identity import describe_build
from .worker import Worker, WorkerSetup

CONNECT_TIMEOUT_SECONDS = 10.0
IDLE_TIMEOUT_SECONDS = 60.0
"""If the run is killed, nothing closes its processes on the cluster, so they exit after this long."""

_workers: dict[tuple[str, int], Worker] = {}
"""On a Dask worker, by run and thread."""


class DaskExecutor:
    """Each task carries the manifest, users' sources included, and can safely run twice."""

    def __init__(self, setup: WorkerSetup, address: str) -> None:
        self._distributed = require_extra("distributed", "dask")
        self._address, self._setup, self._run_id = address, setup, uuid.uuid4().hex
        with ExitStack() as stack:
            # Dask logs a traceback for each failure that this class reports in one line.
            for logger in map(logging.getLogger, ("distributed", "distributed.client")):
                stack.callback(logger.setLevel, logger.level)
                logger.setLevel(logging.CRITICAL + 1)
            try:
                self._client = self._distributed.Client(
                    address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False
                )
                stack.callback(self._close_client)
                self._validate_workers()
            except InputError:
                raise
            except (OSError, ValueError) as error:
                raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
            self._cleanup = stack.pop_all()

    @property
    def max_pending_batches(self) -> int:
        try:
            return 1 + max(1, int(sum(self._client.nthreads().values())))
        except Exception as error:
            raise self._translate_error(error) from None

    def submit(self, games: ScheduledGames) -> Future[ResultBatch]:
        future: Future[ResultBatch] = Future()
        payload = pickle.dumps((self._setup, games))
        try:
            task = self._client.submit(_play_task, describe_build(), self._run_id, payload, pure=False)
        except Exception as error:
            raise self._translate_error(error) from None

        def copy_result(_: object) -> None:
            try:
                future.set_result(task.result())
            except BaseException as error:
                future.set_exception(self._translate_error(error))

        task.add_done_callback(copy_result)
        return future

    def close(self) -> None:
        self._cleanup.close()

    def _close_client(self) -> None:
        with suppress(OSError):  # The scheduler may be gone. The workers' processes then time out.
            if self._client.status == "running":
                self._client.run(_close_workers, self._run_id, on_error="ignore")
        with suppress(OSError):
            self._client.close()

    def _validate_workers(self) -> None:
        """Refuse the connected workers before anything is written. Each task checks those that join later."""
        for address, build in self._client.run(describe_build, on_error="return").items():
            description = build if isinstance(build, str) else "no Arena or another version of it"
            _validate_build(address, description, describe_build())

    def _translate_error(self, error: BaseException) -> ArenaError:
        if isinstance(error, ArenaError):
            return error
        if isinstance(error, self._distributed.KilledWorker):
            return ArenaError(
                f"a batch of games killed {error.allowed_failures + 1} Dask workers in a row, "
                f"the last at {error.last_worker.address}"
            )
        if isinstance(error, CancelledError | OSError) or self._client.status != "running":
            return ArenaError(f"lost the connection to the Dask scheduler at {self._address}")
        return ArenaError(f"a Dask worker failed, and may not have {describe_build()}: {error!r}")


def _validate_build(worker_address: str, worker_build: str, expected_build: str) -> None:
    if worker_build != expected_build:
        raise InputError(
            f"the Dask worker {worker_address} has {worker_build}, and this machine has {expected_build}; "
            "install the same Arena on each machine"
        )


def _play_task(expected_build: str, run_id: str, payload: bytes) -> ResultBatch:
    """`payload` stays pickled until the build is validated, since another Arena may have other classes."""
    address = require_extra("distributed", "dask").get_worker().address
    _validate_build(address, describe_build(), expected_build)
    setup, games = pickle.loads(payload)
    key = (run_id, threading.get_ident())
    try:
        if key not in _workers:
            with prefix_errors(f"the Dask worker {address}"):
                for descriptor in setup.manifest.descriptors:
                    descriptor.validate_python_version()
            _workers[key] = Worker(setup, IDLE_TIMEOUT_SECONDS)
        return _workers[key].play_batch(games)
    except OSError as error:  # The client would take it for a lost connection.
        raise ArenaError(f"the Dask worker {address} failed: {error}") from None


def _close_workers(run_id: str) -> None:
    for key in list(_workers):
        if key[0] == run_id:
            _workers.pop(key).close()
