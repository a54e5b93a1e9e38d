"""Supplies the rows of the scheduled games that an earlier revision of the run has played.

A game is determined by its name, round, seed and lineup, whatever the format and the rest of the field.
"""

from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...core.rng import GOLDEN_GAMMA
from ...storage.schema import SCHEMAS, ResultBatch
from ...utils.lazy_imports import pd
from ..manifest import RunManifest
from ..scheduling.schedule import NO_AGENT, ScheduledGames, Segment
from ..superseded import get_superseded_directory

BLOCK_SIZE = 2048
"""Stored games are read in blocks of this many ids, and a batch of reused games comes from one block."""
_UNKNOWN_AGENT = -2
_NOT_STORED = -1


class ReusableGames:
    def __init__(self, manifest: RunManifest, directory: Path) -> None:
        self._manifest, self._max_seat_count = manifest, max(manifest.seat_counts)
        self._readers = {
            revision: manifest.create_reader(get_superseded_directory(directory, revision))
            for revision in range(1, manifest.revision + 1)
        }
        chunks = [np.zeros((3, 0), np.int64)]
        for revision, reader in self._readers.items():
            columns = ["game_id", "game", "round", "seed", "seat", "agent"]
            for rows in reader.read_chunks("games", range(reader.count_games()), columns):
                chunks.append(self._index_rows(rows.to_pandas(), revision))
        # Of equal keys, `np.unique` selects the first, which is that of the latest revision.
        keys, revisions, game_ids = np.hstack(chunks[::-1])
        self._keys, indices = np.unique(keys, return_index=True)
        self._revisions, self._game_ids = revisions[indices], game_ids[indices]
        self._get_block = lru_cache(4)(self._read_block)

    def limit_to_unplayed(self, segment: Segment, ids: range) -> range:
        """The longest prefix of `ids` in which no game is stored."""
        if not len(self._keys):
            return ids
        return ids[: _count_leading(self._find_games(segment.get_games(ids)) == _NOT_STORED)]

    def read_batch(self, segment: Segment, ids: range) -> ResultBatch:
        """The rows of a prefix of `ids`, whose first game must be stored."""
        games = segment.get_games(
            range(ids.start, min(ids.stop, segment.find_pair_boundary(ids.start + BLOCK_SIZE)))
        )
        indices = self._find_games(games)
        revisions, stored_ids = self._revisions[indices], self._game_ids[indices]
        blocks = (stored_ids - games.rotations) // BLOCK_SIZE
        count = _count_leading((indices != _NOT_STORED) & (revisions == revisions[0]) & (blocks == blocks[0]))
        game_rows, move_rows = (
            _select_games(rows, stored_ids[:count], ids.start)
            for rows in self._get_block(int(revisions[0]), int(blocks[0]))
        )
        return ResultBatch(ids[:count], game_rows, move_rows, logs={}, seconds=0)

    def _find_games(self, games: ScheduledGames) -> NDArray[np.intp]:
        """The index of each game in `_keys`, or `_NOT_STORED`."""
        keys = _hash_columns([games.seeds, games.game_indices, games.rounds, *games.lineups.T])
        indices = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[indices] == keys, indices, _NOT_STORED)

    def _index_rows(self, rows: pd.DataFrame, revision: int) -> NDArray[np.int64]:
        """The key, revision and id of each game. One with a superseded agent matches no scheduled game."""
        manifest = self._manifest
        agent_indices = {
            agent.name: index
            for index, agent in enumerate(manifest.agents)
            if manifest.agent_revisions.get(agent.name, 0) < revision
        }
        starts_game = rows["seat"] == 0
        games = rows[starts_game]
        lineups = np.full((self._max_seat_count, len(games)), NO_AGENT, np.int64)
        agents = rows["agent"].astype(str).map(agent_indices).fillna(_UNKNOWN_AGENT)
        lineups[rows["seat"], starts_game.cumsum() - 1] = agents
        game_indices = pd.Index([game.name for game in manifest.games]).get_indexer(pd.Index(games["game"]))
        keys = _hash_columns([games["seed"].to_numpy(), game_indices, games["round"].to_numpy(), *lineups])
        return np.stack([keys, np.full(len(games), revision), games["game_id"].to_numpy()])

    def _read_block(self, revision: int, block: int) -> list[pa.Table]:
        """Each table's rows for the pairs that start in `block`."""
        ids = range(block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE + self._max_seat_count)
        reader = self._readers[revision]
        return [
            pa.concat_tables(
                [schema.empty_table(), *(rows.cast(schema) for rows in reader.read_chunks(table, ids))]
            ).combine_chunks()
            for table, schema in SCHEMAS.items()
        ]


def _hash_columns(columns: list[NDArray[np.int64]]) -> NDArray[np.int64]:
    hashes = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        hashes = (hashes + column) * GOLDEN_GAMMA
        hashes ^= hashes >> 29 & (2**35 - 1)  # A logical shift.
    return hashes


def _count_leading(flags: NDArray[np.bool_]) -> int:
    return len(flags) if flags.all() else int(flags.argmin())


def _select_games(rows: pa.Table, stored_ids: NDArray[np.int64], first_id: int) -> pa.Table:
    """The rows of `stored_ids` in that order, with consecutive ids from `first_id`."""
    game_ids = rows["game_id"].to_numpy()
    starts, stops = game_ids.searchsorted(stored_ids), game_ids.searchsorted(stored_ids, "right")
    counts = stops - starts
    indices = np.arange(counts.sum()) + np.repeat(stops - counts.cumsum(), counts)
    new_ids = first_id + np.repeat(np.arange(len(stored_ids)), counts)
    return rows.take(indices).set_column(0, "game_id", pa.array(new_ids, pa.int64()))
