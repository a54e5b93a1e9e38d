"""Turns a fork of the template into a program."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from typing import NoReturn


def execute_program(command: str | list[str], connection: socket.socket, is_player: bool) -> NoReturn:
    """Run a shell command or an argument list. A player gets `connection` as its input and output."""
    if sys.platform == "win32":
        os._exit(_relay_streams(command, connection))
    for standard_descriptor in (0, 1) if is_player else ():
        os.dup2(connection.fileno(), standard_descriptor)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and a program would inherit that.
    arguments = ["/bin/sh", "-c", command] if isinstance(command, str) else command
    try:
        os.execvp(arguments[0], arguments)
    except OSError as error:
        raise OSError(error.errno, error.strerror, arguments[0]) from None


def _relay_streams(command: str | list[str], connection: socket.socket) -> int:
    """On Windows a socket cannot be a standard stream."""
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    assert process.stdin is not None
    assert process.stdout is not None
    requests = connection.makefile("rb", buffering=0)
    threading.Thread(target=shutil.copyfileobj, args=(requests, process.stdin), daemon=True).start()
    shutil.copyfileobj(process.stdout, connection.makefile("wb", buffering=0))
    return process.wait()
