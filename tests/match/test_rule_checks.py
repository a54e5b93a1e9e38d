"""The checks that refuse a game before a run."""

import pytest

import arena

SOURCE = """
import functools, random
import arena

class Countdown(arena.Game):
    action_count, log = 3, []
    def __init__(self): self.calls, self.memo, self.last = 0, dict(), None
    def initial(self): return (14, 0)
    def player(self, state): return state[1]
    def actions(self, state): return range(min(3, state[0]))
    def play(self, state, action):
        {statement}
        return (state[0] - action - 1, 1 - state[1])
    def is_over(self, state): return state[0] <= 0
    def reward(self, state, seat): return -1 if seat == state[1] else 1
    def key(self, state): return {key}
    @functools.cached_property
    def table(self): return [1, 2]
    @functools.cache
    def double(self, number): return 2 * number
"""


@pytest.fixture
def write_game(write_file):
    return lambda statement="pass", key="state[0] * 2 + state[1]": write_file(
        "countdown.py", SOURCE.format(statement=statement, key=key)
    )


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"statement": "self.calls += 1"}, r"play\(\) changes self\.calls"),
        ({"statement": "self.last = action"}, r"play\(\) changes self\.last"),
        ({"statement": "self.log.append(action)"}, r"play\(\) changes Countdown\.log"),
        ({"statement": "action = random.randrange(3)"}, "dice belong in chance nodes"),
        ({"key": "state[0]"}, r"key\(\) returned the same key, \d+, for two states"),
        ({"key": "state[0] + (state[1] << 64)"}, r"key\(\) returned the same key"),
    ],
)
def test_run_refuses_the_game(write_game, changes, expected):
    write_game(**changes)
    with pytest.raises(arena.GameError, match=expected):
        arena.run("countdown.py", ["random", "random"], rounds=1)


def test_run_accepts_memoization(write_game):
    write_game("self.table, self.double(action), self.memo.setdefault(state, 1)")
    assert len(arena.run("countdown.py", ["random", "random"], rounds=1).games) > 0


def test_check_reports_the_method_and_its_line(write_game, run_cli):
    write_game("self.calls += 1")
    result = run_cli("check", "countdown.py")
    assert result.exit_code == 1
    assert "countdown.py, line 10: play() changes self.calls" in result.output
