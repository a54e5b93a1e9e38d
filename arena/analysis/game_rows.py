"""Decodes chunks of the `games` table to NumPy columns, with an integer code for each name."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from ..match.forfeits import NON_FORFEIT_TERMINATIONS
from ..storage.schema import NO_OPENING
from ..tournament.scheduling.format import POINTS
from ..utils.arrow_arrays import convert_to_numpy
from .columns import Columns

COST_COLUMNS = ["nodes", "counted", "seconds", "decisions"]
REQUIRED_COLUMNS = ["game", "agent", "opponent", "seat", "seed", "outcome", *COST_COLUMNS, "fingerprint"]
OPTIONAL_COLUMNS = ["game_id", "termination", "reward", "score", "opening"]
"""Needed only for forfeits, openings, mean scores and the ratings of games of three or more seats."""


class NameEncoder:
    """Numbers names in order of first occurrence."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = {}

    def encode_name(self, name: str) -> int:
        return self._codes.setdefault(name, len(self._codes))

    def sort_names(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the sorted names, and the index among them for each code."""
        names = np.array(list(self._codes), object)
        order = names.argsort()
        return names[order], order.argsort().astype(np.min_scalar_type(len(names)))


def decode_rows(chunk: pa.Table, games: NameEncoder, agents: NameEncoder) -> Columns:
    """Decode the `REQUIRED_COLUMNS` and the `OPTIONAL_COLUMNS`, of which a missing one counts as null.

    `outcome` becomes `points`: from 0 to 1, or NaN. `termination` becomes `is_forfeited`, which is true for
    every seat of a game that one of them forfeited. A row without `seconds` counts no `decisions`.
    """
    columns = dict.fromkeys(OPTIONAL_COLUMNS, pa.chunked_array([pa.nulls(len(chunk))]))
    columns |= dict(zip(chunk.column_names, chunk.columns, strict=True))
    seconds = convert_to_numpy(columns["seconds"], np.float64, np.nan)
    is_timed = ~np.isnan(seconds)
    return {
        "game": _map_text(columns["game"], games.encode_name, np.int64),
        "agent": _map_text(columns["agent"], agents.encode_name, np.int64),
        "opponent": _map_text(columns["opponent"], agents.encode_name, np.int64),
        "points": _map_text(columns["outcome"], lambda text: POINTS.get(text, np.nan), np.float64),
        "is_forfeited": _map_text(columns["termination"], _is_forfeit_termination, np.bool_),
        "opening": convert_to_numpy(columns["opening"], np.int64, NO_OPENING),
        "seconds": np.where(is_timed, seconds, 0),
        "decisions": convert_to_numpy(columns["decisions"], np.float64) * is_timed,
        **{name: convert_to_numpy(columns[name], np.float64) for name in ("nodes", "counted")},
        **{name: convert_to_numpy(columns[name], np.float64, np.nan) for name in ("reward", "score")},
        **{
            name: convert_to_numpy(columns[name], np.int64)
            for name in ("game_id", "seat", "seed", "fingerprint")
        },
    }


def _is_forfeit_termination(termination: str) -> bool:
    return termination not in ("", *NON_FORFEIT_TERMINATIONS)


def _map_text(
    column: pa.ChunkedArray, function: Callable[[str], float], dtype: type[np.generic]
) -> np.ndarray:
    """Apply `function` once to each distinct text. A null counts as the empty string."""
    array = column.combine_chunks().dictionary_encode()
    texts = array.dictionary.to_pylist() + [""] * bool(array.null_count)
    values = np.array([function(str(text)) for text in texts], dtype)
    return values.take(convert_to_numpy(array.indices, np.int32, null_value=-1))
