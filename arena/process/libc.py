"""Linux calls that the standard library lacks."""

import contextlib
import ctypes
import os
import struct
import sys
from functools import cache
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36
_CAPABILITY_VERSION_3, _CAP_DAC_READ_SEARCH = 0x20080522, 2
_MS_NOSUID, _MS_NODEV, _MS_BIND, _MS_REC, _MS_PRIVATE = 2, 4, 2**12, 2**14, 2**18
SHARED_MEMORY_DIRECTORY = "/dev/shm"


@cache
def _load_libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def call_libc(name: str, *arguments: int | bytes | None) -> int:
    """Call a function that returns -1 and sets ``errno`` on failure, which raises `OSError`."""
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_load_libc(), name)(*words)
    if result == -1:
        raise OSError(code := ctypes.get_errno(), f"{name}: {os.strerror(code)}")
    return result


def adopt_orphans() -> None:
    """Make this process the parent of every descendant whose own parent exits."""
    if sys.platform == "linux":
        call_libc("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def drop_capabilities() -> None:
    """Root keeps only the right to read other users' files, such as their Python; Landlock limits it."""
    header = struct.pack("Ii", _CAPABILITY_VERSION_3, 0)
    for kept in (1 << _CAP_DAC_READ_SEARCH, 0):
        with contextlib.suppress(PermissionError):
            call_libc("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))
            return


def mount_private_tmpfs(directory: Path, megabytes: int) -> None:
    """Give this process a bounded file system at `directory` and ``/dev/shm``, if the system allows."""
    # A user namespace cannot be left, and some systems allow only the first step, so try it in a fork.
    if (pid := os.fork()) == 0:
        try:
            _mount_in_new_namespace(directory, megabytes)
            os._exit(0)
        finally:
            os._exit(1)
    # A process that has threads cannot enter one.
    if os.waitpid(pid, 0)[1] == 0 and len(os.listdir("/proc/self/task")) == 1:  # noqa: PTH208
        _mount_in_new_namespace(directory, megabytes)


def _mount_in_new_namespace(directory: Path, megabytes: int) -> None:
    user_id, group_id = os.getuid(), os.getgid()
    os.unshare(os.CLONE_NEWNS | (os.CLONE_NEWUSER if user_id else 0))
    if user_id:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user_id} {user_id} 1")
        Path("/proc/self/gid_map").write_text(f"{group_id} {group_id} 1")
    call_libc("mount", None, b"/", None, _MS_REC | _MS_PRIVATE, None)
    options = f"size={megabytes}m,nr_inodes=100k,mode=700".encode()
    call_libc("mount", b"tmpfs", bytes(directory), b"tmpfs", _MS_NOSUID | _MS_NODEV, options)
    # `multiprocessing` keeps its locks there.
    if not directory.is_relative_to(SHARED_MEMORY_DIRECTORY):
        call_libc("mount", bytes(directory), SHARED_MEMORY_DIRECTORY.encode(), None, _MS_BIND, None)
