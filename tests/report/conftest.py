import pytest

import arena
from arena.match.replay import RecordedMove, Replay


@pytest.fixture
def create_replay():
    """Create a replay from ``(seat, action, value, note)`` tuples."""

    def create(spec, moves):
        seats = [
            {
                "game": spec,
                "game_id": 0,
                "agent": name,
                "error": None,
                "outcome": "draw",
                "termination": "rules",
            }
            for name in "ab"
        ]
        rows = [
            RecordedMove(ply, seat, "ab"[seat] if seat >= 0 else None, action, None, None, value, note)
            for ply, (seat, action, value, note) in enumerate(moves)
        ]
        return Replay(arena.make_game(spec), 0, seats, rows)

    return create
