import socket
import struct
import threading

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.process.channel import Channel, ProtocolError

DECODER = msgspec.msgpack.Decoder(bytes)


def encode_frame(payload):
    body = msgspec.msgpack.encode(payload)
    return struct.pack("<Q", len(body)) + body


@pytest.fixture
def sockets():
    sender, receiver = socket.socketpair()
    with sender, receiver:
        yield sender, receiver


@given(st.lists(st.binary(max_size=40), min_size=1, max_size=5), st.integers(1, 30))
def test_messages_arrive_whole_and_in_order_however_the_stream_is_split(payloads, chunk_size):
    sender, receiver = socket.socketpair()
    with sender, receiver:
        receiver.setblocking(False)
        channel, received = Channel(receiver, DECODER), []
        stream = b"".join(map(encode_frame, payloads))
        for start in range(0, len(stream), chunk_size):
            sender.sendall(stream[start : start + chunk_size])
            with pytest.raises(BlockingIOError):  # noqa: PT012
                while True:
                    received.append(channel.receive())
        assert received == payloads


def test_a_message_longer_than_the_socket_buffer_arrives(sockets):
    payload = bytes(range(256)) * 20_000
    threading.Thread(target=Channel(sockets[0], DECODER).send, args=[payload]).start()
    assert Channel(sockets[1], DECODER).receive() == payload


def test_receiving_continues_after_a_timeout(sockets):
    sender, receiver = sockets
    receiver.settimeout(0.01)
    channel, frame = Channel(receiver, DECODER), encode_frame(b"payload")
    sender.sendall(frame[:10])
    with pytest.raises(TimeoutError):
        channel.receive()
    sender.sendall(frame[10:])
    assert channel.receive() == b"payload"


def test_a_peer_that_closes_within_a_message_gives_eof(sockets):
    sockets[0].sendall(encode_frame(b"payload")[:-1])
    sockets[0].close()
    with pytest.raises(EOFError):
        Channel(sockets[1], DECODER).receive()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (struct.pack("<Q", 101), "over 100 bytes"),
        (encode_frame(7), "Expected `bytes`"),
        (bytes(8), "invalid"),
    ],
)
def test_a_message_of_the_wrong_size_or_type_is_refused(sockets, data, message):
    sockets[0].sendall(data)
    with pytest.raises(ProtocolError, match=message):
        Channel(sockets[1], DECODER, max_message_bytes=100).receive()
