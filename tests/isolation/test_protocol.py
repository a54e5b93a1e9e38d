"""An agent that writes to the referee's socket itself can only forfeit."""

from pathlib import Path

import pytest

import arena

FORGER = """
    import inspect, pathlib, pickle, struct, time, msgspec
    class Payload:
        def __reduce__(self): return pathlib.Path.touch, (pathlib.Path({path!r}),)
    def frame(body): return struct.pack("<Q", len(body)) + body
    def message(*fields): return frame(msgspec.msgpack.encode(fields))
    def act(turn):
        serve = next(each.frame for each in inspect.stack() if each.function == 'serve')
        connection = serve.f_locals['connection']
        connection.sendall({data})
        time.sleep(5)
"""


@pytest.mark.parametrize(
    "data",
    [
        "frame(pickle.dumps(Payload()))",
        "struct.pack('<Q', 2**40)",
        "message('Moved', 0, -2, 0, 0.0, None, 1, False)",
        "message('Moved', '0', 1, 0, 0.0, None, 1, False)",
        "message('Done')",
        "message('Forfeited', 'finished', '', [], False)",
    ],
)
def test_a_forged_message_forfeits(write_file, data):
    results = arena.run(
        "tictactoe",
        [write_file("forger.py", FORGER.format(data=data, path=str(Path("unpickled").absolute()))), "random"],
        rounds=1,
    )
    assert results.forfeits()[["agent", "termination", "forfeits"]].to_numpy().tolist() == [
        ["forger", "crash", 2]
    ]
    assert not Path("unpickled").exists()
