import pytest

TAKE_AWAY_SOURCE = """
    from typing import NamedTuple
    import numpy as np
    import arena
    import limits

    AMOUNTS = np.array([0, 1, 2], np.int8)

    class State(NamedTuple):
        remaining: int
        seat: int

    def get_amount(action, depth):
        return AMOUNTS[action] if depth == 1 else get_amount(action, 1)

    class TakeAway(arena.Game):
        action_count = 3
        compiled = True
        def initial(self): return State(9, 0)
        def player(self, state): return state.seat
        def actions(self, state):
            for action in range(1, min(limits.MAX_AMOUNT, state.remaining) + 1):
                yield action
        def play(self, state, action): return State(np.int16(state.remaining - action), 1 - state.seat)
        def is_over(self, state): return state.remaining == 0
        def reward(self, state, seat): return -1 if seat == state.seat else 1
"""


@pytest.fixture
def write_game(write_file):
    """Writes take_away.py, with some substrings replaced, and the limits.py that it imports."""

    def write_files(replacements=None, max_amount=2):
        source = TAKE_AWAY_SOURCE
        for old, new in (replacements or {}).items():
            assert old in source
            source = source.replace(old, new)
        write_file("take_away.py", source)
        write_file("limits.py", f"MAX_AMOUNT = {max_amount}")

    return write_files
