"""Reduces the tables of an archive one chunk at a time, so that memory does not grow with the moves."""

from collections import Counter
from itertools import chain

import numpy as np
import pyarrow as pa

from ..errors import make_unknown_name_error
from ..storage.schema import OUTCOMES
from ..tournament.archive import Archive
from ..utils.arrow_arrays import convert_to_numpy
from ..utils.lazy_imports import pd
from .aggregation import AggregatedGames, aggregate_chunks
from .forfeits import mark_forfeits
from .game_rows import OPTIONAL_COLUMNS, REQUIRED_COLUMNS
from .search_cost import EFFORT_COLUMNS, aggregate_moves

_LIST_COLUMNS = ["game_id", "game", "agent", "opponent", "seat", "outcome", "score", "termination", "plies"]


def aggregate_archive(archive: Archive) -> AggregatedGames:
    """Apply `aggregate_games` to the `games` table."""
    chunks = archive.read_chunks("games", [*REQUIRED_COLUMNS, *OPTIONAL_COLUMNS])
    # Runs with the same seed share pairs, which are recognised as duplicates only within one chunk.
    if len(archive.runs) > 1:
        chunks = iter([pa.concat_tables(chunks)])
    return aggregate_chunks(chunks, archive.unseated_games)


def count_terminations(archive: Archive) -> Counter[str]:
    """Count the games that ended in each way."""
    counts: Counter[str] = Counter()
    for chunk in archive.read_chunks("games", ["termination", "seat"]):
        terminations = chunk["termination"].combine_chunks()
        is_first_seat = convert_to_numpy(chunk["seat"], np.int64) == 0
        code_counts = np.bincount(convert_to_numpy(terminations.indices, np.int32)[is_first_seat])
        counts.update(dict(zip(terminations.dictionary.to_pylist(), code_counts.tolist(), strict=False)))
    return +counts


def index_games(archive: Archive) -> pd.DataFrame:
    """Read the `game_id` and `game` of each game, and whether it has more to replay than a result."""
    chunks = archive.read_chunks("games", ["game_id", "game", "seat", "plies", "termination"])
    rows: pd.DataFrame = pa.concat_tables(chunks).to_pandas()
    rows["has_content"] = (rows.pop("plies") > 0) | (rows.pop("termination") != "finished")
    return rows[rows["seat"] == 0]


def sum_moves(archive: Archive, game_index: pd.DataFrame) -> pd.DataFrame:
    """Apply `aggregate_moves` to the `moves` table. `game_index` is the result of `index_games`."""
    # The empty chunk supplies the columns if no game has a move.
    empty_chunks = archive.read_chunks("moves", EFFORT_COLUMNS, range(0))
    chunks = chain(empty_chunks, archive.read_chunks("moves", EFFORT_COLUMNS))
    return aggregate_moves(game_index, (chunk.to_pandas() for chunk in chunks))


def select_games(archive: Archive, agent: str | None, outcome: str | None) -> pd.DataFrame:
    """Build the table of `Results.list_games`."""
    if agent is not None and agent not in archive.agent_specs:
        raise make_unknown_name_error("agent", agent, archive.agent_specs)
    if outcome is not None and outcome not in (outcomes := [*OUTCOMES, "forfeit"]):
        raise make_unknown_name_error("outcome", outcome, outcomes)
    tables = []
    for chunk in archive.read_chunks("games", _LIST_COLUMNS):
        rows: pd.DataFrame = chunk.to_pandas()
        if agent is not None:
            rows = rows[rows["agent"] == agent]
        if outcome is not None:
            rows = rows[mark_forfeits(rows) if outcome == "forfeit" else rows["outcome"] == outcome]
        tables.append(rows.drop_duplicates("game_id")[_LIST_COLUMNS])
    return pd.concat(tables, ignore_index=True)
