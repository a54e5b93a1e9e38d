"""Keeps a run as it was before each change of its field, in ``superseded/1``, ``superseded/2`` and so on.

A change is committed by one atomic write of the settings, after the copy is complete. Those settings mark the
run's tables as stale until they have been deleted, so a process may be killed between any two steps.
"""

import shutil
from pathlib import Path

from ..storage.logs import LOGS_DIRECTORY
from ..storage.schema import SCHEMAS
from ..utils.atomic_write import create_directory, sync_directory, write_atomically
from .manifest import RunManifest, load_manifest, save_manifest

SUPERSEDED_DIRECTORY = "superseded"


def get_superseded_directory(directory: Path, revision: int) -> Path:
    """The copy of the run as it was before `revision`."""
    return directory / SUPERSEDED_DIRECTORY / str(revision)


def commit_revision(manifest: RunManifest, directory: Path) -> None:
    """Supersede the run in `directory`, which the caller has locked, by `manifest` with no games."""
    _copy_run(directory, get_superseded_directory(directory, manifest.revision))
    manifest.has_stale_tables = True
    save_manifest(manifest, directory)
    delete_stale_tables(manifest, directory)


def delete_stale_tables(manifest: RunManifest, directory: Path) -> None:
    """Finish `commit_revision`, if it is unfinished."""
    if not manifest.has_stale_tables:
        return
    for table in ("moves", "games"):  # A reader takes moves without games for damage.
        (directory / f"{table}.parquet").unlink(missing_ok=True)
    for path in directory.glob(f"{LOGS_DIRECTORY}/*.log"):  # Their markers hold the superseded game ids.
        path.unlink()
    sync_directory(directory)
    manifest.has_stale_tables = False
    save_manifest(manifest, directory)


def _copy_run(directory: Path, destination: Path) -> None:
    """`destination` may hold the copy of an uncommitted change, whose games `directory` still has."""
    manifest = load_manifest(directory)
    writer = manifest.create_writer(directory)
    writer.merge()
    create_directory(destination.parent)
    create_directory(destination)
    for path in [*map(writer.get_table_path, SCHEMAS), *directory.glob(f"{LOGS_DIRECTORY}/*")]:
        copy_path = destination / path.relative_to(directory)
        create_directory(copy_path.parent)
        with path.open("rb") as source, write_atomically(copy_path) as copy:
            shutil.copyfileobj(source, copy)
    save_manifest(manifest, destination)
