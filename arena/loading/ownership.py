"""Decides which paths belong to another entrant."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ..utils.file_snapshot import resolve_path
from .descriptor import Descriptor

_SEPARATOR = re.compile(r"[\W_]|$")


class FilePolicy:
    """The files that each of `entrants` may hold. With `is_enforced` false, no file is foreign."""

    def __init__(
        self,
        entrants: Iterable[Descriptor] = (),
        games: Iterable[Descriptor] = (),
        allow_read: Iterable[str] = (),
        is_enforced: bool = True,
    ) -> None:
        self._is_enforced = is_enforced
        self._linked_paths = {
            form for path in allow_read for form in (resolve_path(path), get_real_path(resolve_path(path)))
        }
        self._public_paths = self._linked_paths | {
            get_real_path(path) for game in games for path in game.files
        }
        self._claimed_paths: set[Path] = set()
        self._claimed_stems: set[Path] = set()
        for entrant in entrants:
            for path in _list_main_paths(entrant):
                self._claimed_paths |= {path, path.parent}
                self._claimed_stems.add(path.parent / path.stem)
            if entrant.owned_directory:
                self._claimed_paths.add(get_real_path(entrant.owned_directory))
            self._claimed_paths.update(map(get_real_path, entrant.submitted_paths))

    def is_linked(self, path: Path) -> bool:
        """Whether `allow_read` covers `path`, so that an agent reads it without a copy."""
        return bool(self._linked_paths) and not self._linked_paths.isdisjoint([path, *path.parents])

    def is_public(self, path: Path) -> bool:
        """Whether `path` leads to a game's file, or to one that `allow_read` covers."""
        real_path = get_real_path(path)
        return not self._public_paths.isdisjoint([real_path, *real_path.parents])

    def is_withheld(self, path: Path, descriptor: Descriptor) -> bool:
        """Whether `path` is another entrant's, or a symbolic link out of the directories of `descriptor`."""
        if not self._is_enforced or str(path) in descriptor.main_files or self.is_public(path):
            return False
        own_paths = _list_main_paths(descriptor)
        return not is_inside_own_directory(path, descriptor) or any(
            self._is_foreign(form, own_paths) for form in (_resolve_parent(path), get_real_path(path))
        )

    def may_be_claimed(self, real_path: Path) -> bool:
        """Whether `real_path` is an upload, or starts with a main file's stem. It reads no file."""
        stems = (real_path.parent / prefix for prefix in _list_prefixes(real_path))
        return real_path in self._claimed_paths or not self._claimed_stems.isdisjoint(stems)

    def is_foreign_link(self, descriptor: Descriptor) -> bool:
        """Whether the main file of `descriptor`, which is not among `entrants`, leads to one of theirs."""
        path = _resolve_parent(Path(descriptor.main_files[0]))
        return (
            self._is_enforced and not self.is_public(path) and self._is_foreign(get_real_path(path), [path])
        )

    def _is_foreign(self, real_path: Path, own_paths: list[Path]) -> bool:
        for path in (real_path, *real_path.parents):
            if any(own_path.is_relative_to(path) for own_path in own_paths):
                return False
            if path in self._claimed_paths or self._has_foreign_prefix(path, own_paths):
                return True
        return False

    def _has_foreign_prefix(self, path: Path, own_paths: list[Path]) -> bool:
        """Whether `path` lies beside a main file, and its longest matching stem is another entrant's."""
        own_stems = {own_path.stem for own_path in own_paths if own_path.parent == path.parent}
        prefixes = _list_prefixes(path)
        stems = [each for each in prefixes if each in own_stems or path.parent / each in self._claimed_stems]
        return bool(own_stems and stems) and stems[-1] not in own_stems


def get_real_path(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def list_own_directories(descriptor: Descriptor) -> list[Path]:
    """The directories under which all of an agent's files lie."""
    if descriptor.owned_directory:
        return [Path(descriptor.owned_directory)]
    return [path if path.is_dir() else path.parent for path in map(Path, descriptor.main_files)]


def is_inside_own_directory(path: Path, descriptor: Descriptor) -> bool:
    real_path = get_real_path(path)
    return any(real_path.is_relative_to(get_real_path(each)) for each in list_own_directories(descriptor))


def _list_prefixes(path: Path) -> list[str]:
    """The parts of the name of `path` that precede a separator or its end, shortest first."""
    return [path.name[: match.start()] for match in _SEPARATOR.finditer(path.name)]


def _resolve_parent(path: Path) -> Path:
    return get_real_path(path.parent) / path.name


def _list_main_paths(descriptor: Descriptor) -> list[Path]:
    """Each main file and, if it is a symbolic link, its target."""
    paths = map(Path, descriptor.list_main_files())
    return [form for path in paths for form in (_resolve_parent(path), get_real_path(path))]
