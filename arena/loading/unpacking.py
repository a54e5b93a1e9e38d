"""Unpacks submissions into the cache, so that the user's directory is only read."""

import contextlib
import os
import time
from collections.abc import Collection
from hashlib import blake2b
from pathlib import Path

from ..compiler.cache_directories import get_submission_cache_root
from ..errors import InputError
from ..utils.directories import delete_directory
from ..utils.file_snapshot import read_bytes, resolve_path, use_snapshot
from .entry_selection import FileVersion, is_python, list_files
from .notebooks import convert_notebook, is_notebook
from .programs import PROGRAM_FILE
from .zip_files import STUDENT_LIMIT, FileTree, is_zip, read_zip

MAX_UNUSED_SECONDS = 30 * 24 * 3600
MAX_ZIP_DEPTH = 3


class UnpackedFiles:
    """One student's files, with zip files expanded and notebooks converted.

    Attributes:
        origins: For each of `files`, the path by which the user knows it.
        versions: For each of `files`, the version of its upload.
        failures: The reason why each of these origins could not be unpacked.
        replaced: The origins of the sources that a later upload replaced, each with that upload's.
    """

    def __init__(self) -> None:
        self.files: FileTree = {}
        self.origins: dict[Path, Path] = {}
        self.versions: dict[Path, FileVersion] = {}
        self.failures: dict[Path, str] = {}
        self.replaced: dict[Path, Path] = {}
        self._byte_count = self._file_count = self._zip_count = 0

    def add_upload(self, origin: Path, name: str, version: tuple[int, int] = (0, 0)) -> None:
        """Add the file at `origin` as `name`, or the contents of the directory at `origin`."""
        source = resolve_path(origin)
        if not source.is_dir():
            self._zip_count += is_zip(source) and version > (0, 0)
            self._add_disk_file(Path(name), origin, version)
            return
        for file in sorted(list_files(source), key=is_python):  # A module overrides its notebook.
            if (source / file).resolve().is_relative_to(source.resolve()):
                self._add_disk_file(file, origin / file, version)
            else:
                self.failures[origin / file] = "it is a symbolic link that leads outside its directory"

    def _add_disk_file(self, path: Path, origin: Path, version: tuple[int, int]) -> None:
        try:
            with use_snapshot(str(resolve_path(".")), {}):
                contents = read_bytes(origin, "file")
        except InputError as error:
            self.failures[origin] = str(error)
        else:
            self._add_file(path, contents, origin, version, 0)

    def _add_file(
        self, path: Path, contents: bytes, origin: Path, version: tuple[int, int], depth: int
    ) -> None:
        try:
            if is_notebook(path):
                for file, source in convert_notebook(path, contents).items():
                    self._store_file(file, source, origin, version)
            elif is_zip(path) and depth < MAX_ZIP_DEPTH and _has_code(tree := self._read_zip(contents)):
                prefix = find_common_directory(tree)
                for file in sorted(tree, key=is_python):
                    member_path = path.parent / file.relative_to(prefix)
                    self._add_file(member_path, tree[file], origin / file, version, depth + 1)
            else:
                self._store_file(path, contents, origin, version)
        except InputError as error:
            self.failures[origin] = str(error)

    def _read_zip(self, contents: bytes) -> FileTree:
        """All of a student's zip files share one limit, so that nesting them gains nothing."""
        tree = read_zip(contents, STUDENT_LIMIT)
        self._byte_count += sum(map(len, tree.values()))
        self._file_count += len(tree)
        STUDENT_LIMIT.validate_size(self._byte_count, self._file_count)
        return tree

    def _store_file(self, path: Path, contents: bytes, origin: Path, version: tuple[int, int]) -> None:
        if self.origins.get(path, origin) != origin:
            self.replaced[self.origins[path]] = origin
        self.files[path], self.origins[path] = contents, origin
        self.versions[path] = FileVersion(self._zip_count, version)


def find_common_directory(files: Collection[Path]) -> Path:
    """The deepest directory that holds all of `files`."""
    return Path(os.path.commonpath([path.parent for path in files])) if files else Path()


def write_to_cache(origin: Path, name: str, tree: FileTree) -> Path:
    """Write `tree` to a subdirectory `name` of the directory that is returned.

    The same `origin` and `tree` give the same directory, so an entrant that is added again is recognized.
    """
    digest = blake2b(os.fsencode(resolve_path(origin)), digest_size=12)
    for path, contents in sorted(tree.items()):
        digest.update(b"%b\0%d\0" % (os.fsencode(path), len(contents)))
        digest.update(contents)
    directory = get_submission_cache_root() / digest.hexdigest()
    try:
        get_submission_cache_root().mkdir(0o700, parents=True, exist_ok=True)
        (directory / name).mkdir(parents=True, exist_ok=True)
        os.utime(directory)
        for path, contents in tree.items():
            copy = directory / name / path
            if not copy.is_file() or copy.read_bytes() != contents:
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(contents)
    except OSError as error:
        raise InputError(f"it cannot be unpacked into ARENA_CACHE_DIR: {error.strerror}") from None
    return directory


def prune_unpacked_files() -> None:
    """Delete what has not been unpacked lately. A stored run has its own copy of every entrant."""
    with contextlib.suppress(OSError):
        for directory in get_submission_cache_root().glob("[0-9a-f]" * 24):
            if time.time() - directory.stat().st_mtime > MAX_UNUSED_SECONDS:
                delete_directory(directory)


def _has_code(tree: FileTree) -> bool:
    """A zip file without code, such as a saved model, is data."""
    return any(
        is_python(path) or is_notebook(path) or is_zip(path) or path.name == PROGRAM_FILE for path in tree
    )
