"""The ``__main__`` of a `ChildProcess`. Its arguments are a module, a socket and the parent's `sys.path`."""

import contextlib
import faulthandler
import os
import signal
import socket
import sys
from importlib import import_module

from ..utils.gc_tuning import configure_gc
from .output_capture import redirect_to_null

if __name__ == "__main__":
    module_name, descriptor, *search_path = sys.argv[1:]
    del sys.argv[1:]
    faulthandler.enable(c_stack=False)  # It would crowd the user's line out of the output's tail.
    configure_gc(50_000)  # An agent's garbage counts towards its memory limit.
    if sys.platform == "win32":
        connection = socket.fromshare(sys.stdin.buffer.read())
    else:
        connection = socket.socket(fileno=int(descriptor))
        connection.set_inheritable(False)
        faulthandler.register(signal.SIGUSR1, all_threads=False)
    # Forks would share the pipe, and could reopen it for writing to leave data for a later game.
    redirect_to_null(0, os.O_RDONLY)
    serve = import_module(module_name).serve
    sys.path += [directory for directory in search_path if directory not in sys.path]
    with contextlib.suppress(EOFError, ConnectionError):
        serve(connection)
