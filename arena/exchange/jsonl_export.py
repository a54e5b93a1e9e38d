"""One game as a line of JSON."""

import msgspec

from ..core.rules import CHANCE
from ..tournament.archive import StoredGame

_GAME_COLUMNS = ("game_id", "game", "round", "seed", "start_position", "termination", "plies", "fingerprint")


def encode_json_line(stored: StoredGame) -> bytes:
    """The columns that the seats share, then `seats` and `moves`, with each move's `name`."""
    seats = [
        {name: value for name, value in row.items() if name not in _GAME_COLUMNS} for row in stored.seats
    ]
    game = stored.base_game.variant(stored.variant_seed)
    moves = [
        {name: value for name, value in row.items() if name != "game_id"}
        | {"name": None if row["seat"] == CHANCE else game.action_name(row["action"])}
        for row in stored.moves
    ]
    shared = {name: stored.seats[0][name] for name in _GAME_COLUMNS}
    return msgspec.json.encode(shared | {"seats": seats, "moves": moves}) + b"\n"
