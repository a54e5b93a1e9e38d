"""A seccomp filter for what Landlock does not cover."""

import contextlib
import ctypes
import errno
import socket
import struct
import sys
import tempfile
from functools import cache
from importlib import import_module

from .libc import call_libc

_DENIED = {
    "storage that outlives a process, or that no memory count sees": (
        "shmget shmat msgget msgsnd msgrcv semget semop semtimedop mq_open add_key request_key "
        "keyctl memfd_create memfd_secret"
    ),
    "access to other processes": (
        "ptrace process_vm_readv process_vm_writev pidfd_getfd perf_event_open shmctl msgctl semctl "
        "mq_unlink inotify_add_watch fanotify_mark syslog"
    ),
    "ways around this filter or Landlock": "io_uring_setup bpf userfaultfd open_by_handle_at unshare setns",
    "a timer could send SIGCONT during the opponent's move": "timer_create",
    "a low priority would turn thinking time into waiting time": (
        "nice setpriority sched_setscheduler sched_setattr sched_setparam ioprio_set"
    ),
    "file attributes": (
        "setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr "
        "removexattrat file_setattr"
    ),
}
_IGNORED = {
    "leaving the process group that is stopped and killed": "setsid setpgid",
    "file attributes, which copying and linking set as a matter of course": (
        "chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat"
    ),
}
"""These succeed and do nothing."""
_NETWORK_FAMILIES = (socket.AF_INET, socket.AF_INET6)
_LOW_32_BITS, _SOCKET_TYPE_MASK, _F_SETSIG = 0xFFFF_FFFF, 0xF, 10
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2
_INSTRUCTION_BYTES = 8


@cache
def is_seccomp_available() -> bool:
    try:
        return sys.platform == "linux" and bool(import_module("pyseccomp").get_api() > 1)
    except RuntimeError, OSError:  # libseccomp is not installed, or is too old.
        return False


def compile_filter(allow_network: bool) -> bytes:
    """The filter as a BPF program, so that each forked process loads it without compiling it."""
    import pyseccomp as seccomp

    syscall_filter, deny = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
    for action, groups in ((deny, _DENIED), (seccomp.ERRNO(0), _IGNORED)):
        for name in " ".join(groups.values()).split():
            with contextlib.suppress(ValueError, OSError):  # Newer than this libseccomp.
                syscall_filter.add_rule(action, name)
    for name in ("prlimit64", "sched_setaffinity", "migrate_pages", "move_pages"):
        syscall_filter.add_rule(deny, name, seccomp.Arg(0, seccomp.NE, 0))  # 0 is the caller.
    syscall_filter.add_rule(deny, "fcntl", seccomp.Arg(1, seccomp.MASKED_EQ, _LOW_32_BITS, _F_SETSIG))
    # Unlike a stream, a datagram pair can send to any address.
    for socket_type in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        syscall_filter.add_rule(
            deny, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, _SOCKET_TYPE_MASK, socket_type)
        )
    allowed_families = _NETWORK_FAMILIES if allow_network else ()
    syscall_filter.add_rule(deny, "socket", seccomp.Arg(0, seccomp.GT, max(_NETWORK_FAMILIES)))
    for family in set(range(max(_NETWORK_FAMILIES) + 1)) - {*allowed_families}:
        syscall_filter.add_rule(deny, "socket", seccomp.Arg(0, seccomp.EQ, family))
    with tempfile.TemporaryFile() as file:
        syscall_filter.export_bpf(file)
        file.seek(0)
        return file.read()


def load_filter(program: bytes) -> None:
    """Apply the result of `compile_filter` to this thread and its descendants."""
    instructions = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // _INSTRUCTION_BYTES, ctypes.addressof(instructions))
    call_libc("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    call_libc("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, header, 0, 0)
