"""Converts imported games to rows of the `games` and `moves` tables."""

from collections.abc import Mapping
from itertools import chain

import numpy as np
import pyarrow as pa

from ..core.rng import derive_seed
from ..match.forfeits import NON_FORFEIT_TERMINATIONS
from ..storage.schema import GAMES, MOVES, ResultBatch
from .pgn_tags import TERMINATION_VALUES
from .records import ImportedGame

_OUTCOMES = {1.0: "win", 0.0: "draw", -1.0: "loss"}


def build_batch(games: list[ImportedGame], first_id: int, game_name: str, run_id: str) -> ResultBatch:
    """The rows of `games`, whose ids start at `first_id`."""
    rows = [
        row | {"game_id": game_id, "game": game_name}
        for game_id, game in enumerate(games, first_id)
        for row in _build_seat_rows(game, derive_seed(game_id, run_id))
    ]
    ids = range(first_id, first_id + len(games))
    return ResultBatch(ids, pa.Table.from_pylist(rows, GAMES), _build_moves_table(games, ids), {}, 0.0)


def _build_seat_rows(game: ImportedGame, unique_seed: int) -> list[dict[str, object]]:
    """A game from elsewhere is an independent observation, so it shares no `seed` and no `fingerprint`."""
    is_forfeit = game.termination not in NON_FORFEIT_TERMINATIONS
    rewards = (game.reward, 0.0 - game.reward)
    seed = fingerprint = unique_seed
    if game.seed is not None:
        seed, fingerprint = (
            game.seed,
            derive_seed(0, f"{game.start_position}{game.actions}{game.termination}"),
        )
    return [
        {
            "round": 0,
            "seed": seed,
            "seat": seat,
            "agent": game.names[seat],
            "opponent": game.names[1 - seat],
            "outcome": _OUTCOMES[reward],
            "reward": reward,
            "score": None if is_forfeit else (game.scores or rewards)[seat],
            "termination": game.termination.value,
            "plies": len(game.actions),
            "decisions": (len(game.actions) + (seat == game.first_mover)) // 2,
            "counted": 0,
            "fingerprint": fingerprint,
            "error": TERMINATION_VALUES[game.termination] if is_forfeit and reward < 0 else None,
            "start_position": game.start_position,
            "rating": game.ratings[seat],
        }
        for seat, reward in enumerate(rewards)
    ]


def _build_moves_table(games: list[ImportedGame], ids: range) -> pa.Table:
    ply_counts = np.array([len(game.actions) for game in games])
    game_rows = np.repeat(np.arange(len(games)), ply_counts)
    plies = np.arange(len(game_rows)) - (ply_counts.cumsum() - ply_counts)[game_rows]
    seats = (plies + np.array([game.first_mover for game in games])[game_rows]) % 2
    names = pa.array([name for game in games for name in game.names]).dictionary_encode()
    columns: Mapping[str, object] = {
        "game_id": game_rows + ids.start,
        "ply": plies,
        "seat": seats,
        "agent": names.take(2 * game_rows + seats),
        "action": np.fromiter(chain.from_iterable(game.actions for game in games), np.int64),
    }
    arrays = [columns.get(field.name, pa.nulls(len(plies), field.type)) for field in MOVES]
    return pa.table(arrays, schema=MOVES)
