"""Restricts a Linux process and its descendants with Landlock, which needs no privileges."""

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from .syscall_filter import is_seccomp_available

TRUNCATE_ABI, SIGNAL_ABI, UDP_ABI = 3, 6, 10
"""The first version of Landlock that restricts each."""


class FileRule(NamedTuple):
    path: str
    access: str
    """``list`` for directory entries only, ``read``, or ``write``, which includes reading."""


def get_landlock_abi() -> int:
    """The kernel's version of Landlock, or 0 if it has none."""
    if sys.platform != "linux":
        return 0
    import landlockpy

    return landlockpy.abi_version() if landlockpy.supported() else 0


def list_unenforced_protections() -> list[str]:
    """What the sandbox cannot restrict on this machine."""
    abi, has_seccomp = get_landlock_abi(), is_seccomp_available()
    is_enforced = {
        "reading files": abi > 0,
        "writing files": abi >= TRUNCATE_ABI,
        "changing file permissions": has_seccomp,
        "network access": has_seccomp or abi >= UDP_ABI,
        "inspecting other processes": abi > 0,
        "signalling other processes": abi >= SIGNAL_ABI,
        "running on the opponent's time": has_seccomp,
    }
    return [protection for protection, holds in is_enforced.items() if not holds]


def list_prefixes(paths: Iterable[str | Path]) -> tuple[str, ...]:
    """Each path with a final separator. `str.startswith` is far faster than `Path.is_relative_to`."""
    return tuple(str(path).rstrip(os.sep) + os.sep for path in paths)


def create_read_rules(paths: Iterable[Path], private_paths: Iterable[str | Path]) -> list[FileRule]:
    """Rules that make each existing path readable, except for the `private_paths` strictly beneath it.

    Landlock can only grant access, so a directory above a private path is replaced by its other entries.
    `private_paths` must be resolved.
    """
    roots = {path.resolve() for path in paths if path.exists()}
    root_prefixes = list_prefixes(roots)
    private = {Path(path) for path in private_paths if str(path).startswith(root_prefixes)}
    ancestors = {ancestor for path in private for ancestor in path.parents}

    def expand(path: Path) -> Iterator[FileRule]:
        if path not in ancestors:
            yield FileRule(str(path), "read")
            return
        yield FileRule(str(path), "list")
        with contextlib.suppress(OSError):
            for entry in path.iterdir():
                if entry not in private and not entry.is_symlink():
                    yield from expand(entry)

    # Each rule costs time in every game, so drop those that another implies.
    whole_roots = roots - ancestors
    return [rule for root in sorted(roots) if whole_roots.isdisjoint(root.parents) for rule in expand(root)]


class AccessRules:
    """Denies all file access but `rules`, and contact with any process but descendants. It needs Landlock.

    Forks share the kernel's object, so one of them can enforce what its parent has prepared.
    """

    def __init__(self, rules: Iterable[FileRule], allow_network: bool) -> None:
        from landlockpy import AccessFS, AccessNet, Ruleset, Scope

        read_file = AccessFS.READ_FILE | AccessFS.EXECUTE
        devices = AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.IOCTL_DEV
        self._file_access = {"read": read_file, "write": read_file | AccessFS.WRITE_FILE | AccessFS.TRUNCATE}
        self._directory_access = {
            "list": AccessFS.READ_DIR,
            "read": read_file | AccessFS.READ_DIR,
            "write": ~devices,
        }
        self._ruleset = Ruleset(
            handled_net=AccessNet.NONE if allow_network else None,
            scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET,
        )
        for rule in rules:
            self.add_rule(rule)

    def add_rule(self, rule: FileRule) -> None:
        access = self._directory_access if os.path.isdir(rule.path) else self._file_access  # noqa: PTH112
        with contextlib.suppress(FileNotFoundError, PermissionError):
            self._ruleset.allow_path(rule.path, access[rule.access])

    def enforce(self) -> None:
        """Restrict this process for good, and drop its means of changing the rules of later forks."""
        with self._ruleset:
            self._ruleset.restrict()

    def close(self) -> None:
        self._ruleset.close()
