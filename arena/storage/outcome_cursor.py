"""Reads the outcomes of a run in order, each row once."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ..utils.lazy_imports import pd
from .reader import RunReader, to_frame
from .schema import GAMES

OUTCOME_COLUMNS = ["game_id", "game", "agent", "opponent", "outcome", "round", "seat", "fingerprint"]


class OutcomeCursor:
    def __init__(self, reader: RunReader) -> None:
        self._reader = reader
        self._next_id = 0
        self._chunks: Iterator[pa.Table] = iter(())
        self._unread_rows = pa.Table.from_batches([], GAMES).select(OUTCOME_COLUMNS)

    def read_until(self, stop_id: int) -> pd.DataFrame:
        """The `OUTCOME_COLUMNS` of the games before `stop_id` that no earlier call returned."""
        slices = [self._unread_rows.slice(0, 0)]
        while self._next_id < stop_id:
            rows = self._unread_rows if len(self._unread_rows) else self._read_chunk()
            game_ids = rows["game_id"].to_numpy()
            row_count = int(np.searchsorted(game_ids, stop_id))
            slices.append(rows.slice(0, row_count))
            self._unread_rows, self._next_id = rows.slice(row_count), int(game_ids[row_count - 1]) + 1
        return to_frame(pa.concat_tables(slices))

    def _read_chunk(self) -> pa.Table:
        if (chunk := next(self._chunks, None)) is None:  # The reader has gained games since the last pass.
            ids = range(self._next_id, self._reader.count_games())
            self._chunks = self._reader.read_chunks("games", ids, OUTCOME_COLUMNS)
            chunk = next(self._chunks)
        return chunk.combine_chunks()
