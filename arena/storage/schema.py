"""The Arrow schemas of the `games` and `moves` tables."""

from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

OUTCOMES = ["win", "draw", "loss"]
NO_OPENING = -1
"""A null `opening` in a NumPy array."""

_STRING, _INT, _FLOAT = pa.dictionary(pa.int32(), pa.string()), pa.int64(), pa.float64()
GAMES = pa.schema(
    {
        "game_id": _INT,
        "game": _STRING,
        "round": _INT,
        "seed": _INT,
        "seat": _INT,
        "agent": _STRING,
        "opponent": _STRING,
        "outcome": _STRING,
        "reward": _FLOAT,
        "score": _FLOAT,
        "termination": _STRING,
        "plies": _INT,
        "nodes": _INT,
        "seconds": _FLOAT,
        "decisions": _INT,
        "counted": _INT,
        "fingerprint": _INT,
        "error": _STRING,
        "opening": _INT,
        "start_position": _STRING,
        "rating": _FLOAT,
    }
)
MOVES = pa.schema(
    {
        "game_id": _INT,
        "ply": _INT,
        "seat": _INT,
        "agent": _STRING,
        "action": _INT,
        "nodes": _INT,
        "depth": _INT,
        "value": _FLOAT,
        "seconds": _FLOAT,
        "note": _STRING,
        "counted_nodes": _INT,
        "used_builtin_search": pa.bool_(),
        "setup_seconds": _FLOAT,
    }
)
SCHEMAS = {"games": GAMES, "moves": MOVES}


def list_string_columns(schema: pa.Schema) -> list[str]:
    return [field.name for field in schema if pa.types.is_dictionary(field.type)]


class ResultBatch(NamedTuple):
    """The rows of consecutive games, and what their agents printed."""

    ids: range
    games: pa.Table
    moves: pa.Table
    logs: dict[str, bytes]
    seconds: float
    unenforced: tuple[str, ...] = ()
    """The protections that the sandbox lacked on the machine that played these games."""

    def truncate(self, game_id: int) -> ResultBatch:
        """This batch without the games from `game_id` on."""
        games, moves = (rows.filter(pc.field("game_id") < game_id) for rows in (self.games, self.moves))
        return self._replace(ids=range(self.ids.start, game_id), games=games, moves=moves)
