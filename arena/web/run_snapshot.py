"""The snapshot of a run that every screen reads, and its refresh while the run's directory is written."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from hashlib import sha256
from pathlib import Path
from typing import cast

from ..errors import RunReplacedError
from ..report.pseudonyms import KEY_FILE, extend_key, list_private_names, read_key
from ..report.redaction import shorten_archive_names
from ..results import Results
from ..storage.parts import PARTS_DIRECTORY
from ..storage.reader import get_file_version
from ..tournament.archive import Archive
from ..tournament.manifest import MANIFEST_FILE

REFRESH_CPU_SHARE = 0.1
"""The largest fraction of one core that refreshes use."""
REFRESH_WAIT_SECONDS = 0.05
"""How long the request that starts a refresh waits for it, before it takes the previous snapshot."""


class RunSnapshot:
    """The games that a directory held at one moment, under their public names.

    Attributes:
        results: Those games. Compute anything slow from them through `derive`.
        version: A token that differs between snapshots of different content.
    """

    def __init__(self, results: Results, version: str) -> None:
        self.results, self.version = results, version
        self._values: dict[Callable[[Results], object], object] = {}
        self._lock = threading.RLock()

    def derive[Value](self, function: Callable[[Results], Value]) -> Value:
        """Return `function(results)`, which is computed once. Its successor has it before it is served.

        Args:
            function: The cache key, so it must be the same object in every request.

        Returns:
            The shared value, which the caller must not modify.
        """
        if function not in self._values:
            with self._lock:
                if function not in self._values:
                    self._values[function] = function(self.results)
        return cast("Value", self._values[function])

    def list_derivations(self) -> list[Callable[[Results], object]]:
        """Return the functions whose values `derive` has cached."""
        return list(self._values)


class SnapshotCache:
    """Serves the latest snapshot to any thread. It takes no lock on the directory and writes nothing in it.

    Args:
        directory: The run's directory.
        anonymise: Whether students get pseudonyms. Those in the report's private key are reused.
        clock: The monotonic clock that throttles refreshes, in seconds.
    """

    def __init__(
        self, directory: Path, anonymise: bool = False, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._directory, self._anonymise, self._clock = directory, anonymise, clock
        self._key: dict[str, str] = {}
        self._snapshot: RunSnapshot | None = None
        self._refresh: Future[RunSnapshot] | None = None
        self._next_refresh_time = float("-inf")
        self._lock = threading.Lock()
        self._executor = ThreadPoolExecutor(1, "snapshot")

    def get_snapshot(self) -> RunSnapshot:
        """Return the latest snapshot, and start a refresh in the background if one is due.

        It blocks only if there is no snapshot yet, or if the games of the last one have been replaced.

        Returns:
            A consistent snapshot.

        Raises:
            InputError: There is no valid snapshot, and the directory holds no run or a damaged one.
        """
        with self._lock:
            snapshot = self._snapshot
            if snapshot is None or snapshot.results.archive.runs[0].is_replaced():
                return self._start_refresh().result()
            is_refreshing = self._refresh is not None and not self._refresh.done()
            if is_refreshing or self._clock() < self._next_refresh_time:
                return snapshot
            if snapshot.version == compute_version(self._directory):
                return snapshot
            refresh = self._start_refresh()
        wait([refresh], REFRESH_WAIT_SECONDS)
        return self._snapshot or snapshot

    def read[Value](self, function: Callable[[RunSnapshot], Value]) -> Value:
        """Apply `function` to the latest snapshot, and again if the run's games are replaced meanwhile.

        Args:
            function: Reads from the snapshot, without side effects.

        Returns:
            Its result.

        Raises:
            InputError: The directory holds no run or a damaged one.
        """
        try:
            return function(self.get_snapshot())
        except RunReplacedError:
            return function(self.get_snapshot())

    def _start_refresh(self) -> Future[RunSnapshot]:
        self._refresh = self._executor.submit(self._replace_snapshot)
        return self._refresh

    def _replace_snapshot(self) -> RunSnapshot:
        start_cpu_time = time.process_time()  # Arrow and BLAS work in threads of their own.
        try:
            # The version is read first, so that a write during this refresh causes another.
            version = compute_version(self._directory)
            snapshot = RunSnapshot(Results(self._open_archive()), version)
            for function in self._snapshot.list_derivations() if self._snapshot else ():
                snapshot.derive(function)
            self._snapshot = snapshot
            return snapshot
        except Exception:
            self._snapshot = None  # The next request loads the run itself, and reports the error.
            raise
        finally:
            cpu_seconds = time.process_time() - start_cpu_time
            self._next_refresh_time = self._clock() + cpu_seconds * (1 / REFRESH_CPU_SHARE - 1)

    def _open_archive(self) -> Archive:
        archive = shorten_archive_names(Archive([self._directory]))
        if not self._anonymise:
            return archive
        names = list_private_names(archive)
        self._key = extend_key(self._key or read_key(self._directory / KEY_FILE), names)
        return archive.rename({name: self._key[name] for name in names})


def compute_version(directory: Path) -> str:
    """Compute a token that changes whenever games or settings are stored, from file metadata alone.

    Args:
        directory: A run's directory.

    Returns:
        Hexadecimal digits.
    """
    versions = [get_file_version(directory / name) for name in (MANIFEST_FILE, "games.parquet")]
    part_names = sorted(path.name for path in directory.glob(f"{PARTS_DIRECTORY}/*.games"))
    return sha256(repr((versions, part_names)).encode()).hexdigest()[:16]
