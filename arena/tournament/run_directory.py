"""Creates and locks the directory of a run."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from ..errors import ArenaError, InputError
from ..storage.writer import lock_directory
from ..utils.atomic_write import get_temporary_path, sync_directory
from .manifest import MANIFEST_FILE, SOURCES_DIRECTORY

DEFAULT_PARENT = Path("results")


def check_unused(directory: Path) -> None:
    if (directory / MANIFEST_FILE).exists():
        raise InputError(
            f"{directory} already holds a run; choose another directory, or use `arena resume {directory}`"
        )
    if directory.exists() and not (
        directory.is_dir() and all(map(_is_from_aborted_start, directory.iterdir()))
    ):
        raise InputError(f"{directory} already exists and is not an empty directory; choose another")


def _is_from_aborted_start(path: Path) -> bool:
    """Whether `path` can remain from a run that was killed before it had stored its settings."""
    if path.name == SOURCES_DIRECTORY and path.is_dir() and path.with_name(".lock").exists():
        return all(re.fullmatch(r"\.?[0-9a-f]{64}(\.tmp)?", source.name) for source in path.iterdir())
    return path.name in (".lock", get_temporary_path(Path(MANIFEST_FILE)).name)


def create_run_directory(directory: Path | None) -> Path:
    """Create `directory`, or with None a new one that is named after the current time."""
    with _translate_write_errors(directory or DEFAULT_PARENT):
        if directory:
            directory.mkdir(parents=True, exist_ok=True)
            sync_directory(directory.parent)
            return directory
        timestamp = datetime.now().strftime("%Y-%m-%d_%H-%M-%S")
        DEFAULT_PARENT.mkdir(exist_ok=True)
        for number in itertools.count(1):
            candidate = DEFAULT_PARENT / (timestamp if number == 1 else f"{timestamp}_{number}")
            with contextlib.suppress(FileExistsError):
                candidate.mkdir()
                break
        sync_directory(DEFAULT_PARENT)
        return candidate


@contextlib.contextmanager
def open_for_writing(directory: Path) -> Iterator[None]:
    """Lock `directory`, and explain any `OSError` in the block."""
    with _translate_write_errors(directory), lock_directory(directory):
        yield


@contextlib.contextmanager
def _translate_write_errors(directory: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot write to {directory}: {error.strerror or error}"
        if not (directory / MANIFEST_FILE).exists():
            raise InputError(message) from error
        advice = f"what was written is safe, and `arena resume {directory}` continues from there"
        raise ArenaError(f"{message}; {advice}") from error
