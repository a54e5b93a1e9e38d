"""Collects what a child process prints, with a marker line before the output of each step of a game."""

import os
import re
import select
import sys
import threading
import time
from collections.abc import Callable
from typing import IO, NamedTuple

from ..utils.tracebacks import remove_own_frames

MAX_LOG_BYTES = 2**20
OUTPUT_TAIL_BYTES = 4000
_CHUNK_BYTES = 2**16
_WINDOWS_POLL_SECONDS = 0.005
_MARKER_PATTERN = re.compile(r"^--- game (\d{1,18}), (start|end|ply \d+) ---\n", re.MULTILINE)


class LogSection(NamedTuple):
    """Consecutive output. `game_id` is None for what precedes the first marker."""

    game_id: int | None
    step: str
    text: str


def split_log(text: str) -> list[LogSection]:
    """Split a log at its marker lines, without Arena's frames in the stack dump of a timeout or a crash."""
    preamble, *fields = _MARKER_PATTERN.split(remove_own_frames(text))
    marked = map(LogSection, map(int, fields[::3]), fields[1::3], fields[2::3], strict=True)
    return [section for section in (LogSection(None, "", preamble), *marked) if section.text]


def redirect_to_null(descriptor: int, flags: int) -> None:
    """Replace `descriptor` by a new open file description of the null device."""
    os.dup2(null_descriptor := os.open(os.devnull, flags), descriptor)
    os.close(null_descriptor)


def _create_poller(stream: IO[bytes]) -> Callable[[int | None], object] | None:
    """A function that waits up to a timeout for `stream` to be readable. Windows cannot poll a pipe."""
    if sys.platform == "win32":
        return None
    poller = select.poll()
    poller.register(stream, select.POLLIN)
    return poller.poll


class OutputCapture:
    """Reads a pipe in a thread, so that its writer never blocks.

    Attributes:
        tail: The last `OUTPUT_TAIL_BYTES` of the output, without markers.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        """`stream` must be unbuffered. It is closed once every writer has closed the pipe."""
        os.set_blocking(stream.fileno(), False)
        self.tail = b""
        self._stream, self._lock = stream, threading.Lock()
        self._output, self._remaining_bytes = bytearray(), MAX_LOG_BYTES
        self._pending_step: tuple[int, str] | None = None
        self._is_at_line_start = True
        self._poll_stream = _create_poller(stream)
        """For `mark_step`, to which it is cheaper than an empty read."""
        self._thread = threading.Thread(target=self._read_until_closed, daemon=True)
        self._thread.start()

    def mark_step(self, game_id: int, step: str) -> None:
        """Attribute the output from now on to `step`. A step without output gets no marker."""
        with self._lock:
            if self._poll_stream is None or self._poll_stream(0):
                self._read_chunk()
            self._pending_step = game_id, step

    def take_output(self) -> bytes:
        """The output since the last call, up to `MAX_LOG_BYTES` in total."""
        with self._lock:
            self._read_chunk()
            output, self._output = bytes(self._output), bytearray()
        return output

    def wait_until_closed(self, timeout: float) -> None:
        self._thread.join(timeout)

    def _read_until_closed(self) -> None:
        poll_stream = _create_poller(self._stream)
        while True:
            if poll_stream:
                poll_stream(None)
            else:
                time.sleep(_WINDOWS_POLL_SECONDS)
            with self._lock:
                if not self._read_chunk():
                    self._stream.close()
                    return

    def _read_chunk(self) -> bool:
        """Store what the pipe holds, and return whether it is still open. The caller holds the lock."""
        if self._stream.closed:
            return False
        chunk: bytes | None = self._stream.read(_CHUNK_BYTES)
        if chunk:
            self.tail = (self.tail + chunk)[-OUTPUT_TAIL_BYTES:]
            marked_chunk = (self._take_marker() + chunk)[: self._remaining_bytes]
            self._output += marked_chunk
            self._remaining_bytes -= len(marked_chunk)
            self._is_at_line_start = chunk.endswith(b"\n")
        return chunk != b""

    def _take_marker(self) -> bytes:
        if self._pending_step is None:
            return b""
        (game_id, step), self._pending_step = self._pending_step, None
        return b"\n" * (not self._is_at_line_start) + f"--- game {game_id}, {step} ---\n".encode()
