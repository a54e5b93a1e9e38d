"""Messages over a socket: typed and length-prefixed, or lines.

Unlike a `multiprocessing` connection it never unpickles, so the peer cannot run code in this process.
"""

import socket
import struct
import sys

import msgspec

_HEADER = struct.Struct("<Q")
_RECEIVE_BYTES = 65536
UNLIMITED_BYTES = 2**63


class ProtocolError(Exception):
    """The peer sent a message that is too long or not of the expected type."""


def set_io_timeout(connection: socket.socket, seconds: float) -> None:
    """Limit each send and receive. One that expires raises `TimeoutError`, or on Linux `BlockingIOError`.

    Linux applies the limit itself, which saves the ``poll`` that Python makes before each call.
    """
    if sys.platform == "linux":
        connection.settimeout(None)
        interval = struct.pack("ll", *divmod(round(seconds * 10**6), 10**6))
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            connection.setsockopt(socket.SOL_SOCKET, option, interval)
    else:
        connection.settimeout(seconds)


class _BufferedSocket:
    """Any call can be repeated after a timeout, but not after `EOFError` or `ProtocolError`."""

    def __init__(self, connection: socket.socket, max_message_bytes: int) -> None:
        self.connection, self._max_message_bytes = connection, max_message_bytes
        self._incoming, self._outgoing = bytearray(), bytearray()
        self._chunk = memoryview(bytearray(_RECEIVE_BYTES))

    def flush(self) -> None:
        while self._outgoing:
            del self._outgoing[: self.connection.send(self._outgoing)]

    def _receive_chunk(self) -> None:
        if not (byte_count := self.connection.recv_into(self._chunk)):
            raise EOFError
        self._incoming += self._chunk[:byte_count]

    def _take_bytes(self, start: int, end: int) -> bytearray:
        data = self._incoming[start:end]
        del self._incoming[:end]
        return data


class Channel[Incoming](_BufferedSocket):
    def __init__(
        self,
        connection: socket.socket,
        decoder: msgspec.msgpack.Decoder[Incoming],
        max_message_bytes: int = UNLIMITED_BYTES,
    ) -> None:
        super().__init__(connection, max_message_bytes)
        self._encode, self._decode = msgspec.msgpack.Encoder().encode, decoder.decode

    def queue(self, message: object) -> None:
        body = self._encode(message)
        self._outgoing += _HEADER.pack(len(body))
        self._outgoing += body

    def send(self, message: object) -> None:
        self.queue(message)
        self.flush()

    def receive(self) -> Incoming:
        while (message := self.poll()) is None:
            pass
        return message

    def poll(self) -> Incoming | None:
        """Flush, and read at most once, so that a peer that trickles bytes cannot keep the caller waiting."""
        self.flush()
        if not (self._incoming and (end := self._find_message_end())):
            self._receive_chunk()
            if not (end := self._find_message_end()):
                return None
        try:
            return self._decode(bytes(self._take_bytes(_HEADER.size, end)))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise ProtocolError(f"sent an invalid message: {error}") from None

    def _find_message_end(self) -> int:
        """The end of the first message in the buffer, or 0 if it is incomplete."""
        if len(self._incoming) < _HEADER.size:
            return 0
        length: int = _HEADER.unpack_from(self._incoming)[0]
        if length > self._max_message_bytes:
            raise ProtocolError(f"sent a message of over {self._max_message_bytes:,} bytes")
        return _HEADER.size + length if len(self._incoming) >= _HEADER.size + length else 0


class LineChannel(_BufferedSocket):
    def queue(self, line: bytes) -> None:
        self._outgoing += line + b"\n"

    def poll(self) -> bytes | None:
        """Flush, read at most once, and return a line if one is complete."""
        self.flush()
        if b"\n" not in self._incoming:
            self._receive_chunk()
        end = self._incoming.find(b"\n", 0, self._max_message_bytes) + 1
        lines = self._take_lines(end)
        return lines.strip() if lines else None

    def poll_lines(self) -> bytes:
        """Flush, read once, and return all the complete lines. A carriage return also ends a line."""
        if self._outgoing:
            self.flush()
        self._receive_chunk()
        return self._take_lines(max(self._incoming.rfind(b"\n"), self._incoming.rfind(b"\r")) + 1)

    def _take_lines(self, end: int) -> bytes:
        if not end and len(self._incoming) >= self._max_message_bytes:
            raise ProtocolError(f"wrote more than {self._max_message_bytes:,} bytes without a line break")
        return bytes(self._take_bytes(0, end))

    def peek(self) -> bytes:
        """What the peer has written and `poll` has not returned. It does not wait."""
        timeout = self.connection.gettimeout()
        self.connection.settimeout(0)
        try:
            self._incoming += self.connection.recv(_RECEIVE_BYTES)
        except BlockingIOError, ConnectionError:
            pass
        finally:
            self.connection.settimeout(timeout)
        return bytes(self._incoming)

    def is_drained(self) -> bool:
        """Whether the peer has read everything sent. Only Linux can tell, so elsewhere it is assumed."""
        if sys.platform != "linux":
            return True
        import fcntl
        import termios

        return not any(fcntl.ioctl(self.connection, termios.TIOCOUTQ, bytes(4)))
