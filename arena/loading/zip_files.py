"""Reads a submitted zip file into memory, within limits."""

import io
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from ..errors import InputError
from ..utils.file_snapshot import MAX_FILE_BYTES
from .agent_files import MAX_FILE_COUNT

type FileTree = dict[Path, bytes]
"""File contents by relative path."""

_METADATA_NAMES = {
    *(".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini"),
    *(".git", ".gitignore", ".idea", ".vscode", ".ipynb_checkpoints", "__pycache__"),
}


class SizeLimit(NamedTuple):
    byte_count: int
    file_count: int

    def validate_size(self, byte_count: int, file_count: int) -> None:
        if byte_count > self.byte_count:
            raise InputError(f"it expands past the limit of {self.byte_count >> 20:,} MB")
        if file_count > self.file_count:
            raise InputError(f"it holds more than the limit of {self.file_count:,} files")


STUDENT_LIMIT = SizeLimit(MAX_FILE_BYTES, MAX_FILE_COUNT)
CLASS_LIMIT = SizeLimit(2**30, 100_000)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def is_metadata(name: str) -> bool:
    """Whether an operating system, an editor or Git creates the file or directory `name` by itself."""
    return name in _METADATA_NAMES or name.startswith("._")


def list_zip_paths(source: Path) -> list[Path]:
    """The paths that `read_zip` would return."""
    with _open_zip(source) as archive:
        return list(_list_members(archive))


def read_zip(source: Path | bytes, limit: SizeLimit) -> FileTree:
    """The files in `source`, without metadata. Every member is validated before any is decompressed."""
    with _open_zip(source if isinstance(source, Path) else io.BytesIO(source)) as archive:
        members = _list_members(archive)
        limit.validate_size(sum(member.file_size for member in members.values()), len(members))
        return {path: _read_member(archive, member) for path, member in members.items()}


@contextmanager
def _open_zip(source: Path | io.BytesIO) -> Iterator[zipfile.ZipFile]:
    try:
        try:  # macOS writes names in UTF-8 without setting the flag that says so.
            archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(source)
        with archive:
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError) as error:
        raise InputError(f"it is not a readable zip file ({getattr(error, 'strerror', error)})") from None


def _list_members(archive: zipfile.ZipFile) -> dict[Path, zipfile.ZipInfo]:
    members = {_validate_member(member): member for member in archive.infolist()}
    return {
        path: member for path, member in members.items() if path.name and member.filename[-1] not in "/\\"
    }


def _validate_member(member: zipfile.ZipInfo) -> Path:
    """Return the relative path of `member`, whose name may use either separator; empty for metadata."""
    path = PureWindowsPath(member.filename)
    if ".." in path.parts or (path.anchor and (path.name or not member.is_dir())):
        raise InputError(f"its member {member.filename!r} escapes the archive's directory")
    if any(map(is_metadata, path.parts)):
        return Path()
    if stat.S_ISLNK(member.external_attr >> 16):
        raise InputError(f"its member {member.filename!r} is a symbolic link, which could escape")
    if member.flag_bits & 1:
        raise InputError("it is encrypted; zip it without a password")
    # `zipfile` bounds the output of no other decompressor.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"its member {member.filename!r} is not compressed with Deflate, the usual method")
    return Path(*path.parts[bool(path.anchor) :])


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as file:
        return file.read(member.file_size)
