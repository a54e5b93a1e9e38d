"""The parent's handle to the watchdog process."""

import json
import subprocess
import sys
import threading
from pathlib import Path


class Watchdog:
    """Kills process groups and deletes directories when this process ends, even by ``kill -9``."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def register(self, pid_or_directory: int | str) -> None:
        self._send(f"+{json.dumps(pid_or_directory)}\n")

    def unregister(self, pid_or_directory: int | str) -> None:
        self._send(f"-{json.dumps(pid_or_directory)}\n")

    def close(self) -> None:
        with self._lock:
            if self._process:
                self._process.communicate()
                self._process = None

    def _send(self, line: str) -> None:
        with self._lock:
            if self._process is None:
                command = [sys.executable, "-IS", str(Path(__file__).with_name("watchdog_main.py"))]
                self._process = subprocess.Popen(
                    command, stdin=subprocess.PIPE, bufsize=0, start_new_session=True
                )
            assert self._process.stdin is not None
            self._process.stdin.write(line.encode())
