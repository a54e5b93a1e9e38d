"""Cells and strata: sums over the rows of the `games` table.

A cell is a `game`, `agent`, `opponent` and `seat`. Besides plain counts it has `pairs`, and `win_squares` and
`score_squares`, the sums of the squared mean of each seat-swapped pair. A pair is divided equally among its
games, so these three are meaningful when summed over seats. An imported game is a pair by itself. `seeds`
counts the pairs that have a game in the cell, and `independent_seeds` leaves out those that only repeat the
game of an opening or seating order.
"""

from math import prod

import numpy as np

from ..core.rng import GOLDEN_GAMMA
from ..storage.schema import NO_OPENING
from ..utils.paired_comparisons import FloatArray, IndexArray
from .columns import Columns
from .game_rows import COST_COLUMNS
from .groups import factorize_keys, find_run_starts

PAIRING_KEYS = ["game", "agent", "opponent"]
CELL_KEYS = [*PAIRING_KEYS, "seat"]
_KEY_SHAPE = (2**13, 2**21, 2**22, 2**6)
"""The number of possible codes of each of `CELL_KEYS`."""
_COUNT_COLUMNS = ["games", "wins", "draws", "forfeits", "seeds", "counted", "decisions"]
"""Each has the narrowest unsigned type that holds its values, so convert it before any arithmetic."""
_PAIR_COLUMNS = ["pairs", "win_squares", "score_squares"]


class CellAccumulator:
    """Sums rows by cell. It holds no Python object for a cell, since 1,000 agents have two million cells."""

    def __init__(self) -> None:
        self._sorted_keys, self._sorted_ids = np.zeros(0, np.int64), np.zeros(0, np.int32)
        self._sums: Columns = {
            name: np.zeros(0, np.uint8 if name in _COUNT_COLUMNS else np.float64)
            for name in (*_COUNT_COLUMNS, *_PAIR_COLUMNS, "nodes", "seconds")
        }
        self._fingerprints, self._openings = _DistinctCounter(), _DistinctCounter()

    def add_rows(self, rows: Columns) -> IndexArray:
        """Add a result of `decode_rows`, and return the index of each row's seat-swapped pair within it."""
        seats, points = rows["seat"], rows["points"]
        keys = np.ravel_multi_index([rows[name] for name in CELL_KEYS], _KEY_SHAPE)
        row_cells, cell_keys = factorize_keys(keys)
        row_pairs, _ = factorize_keys(rows["seed"] + (keys - seats) * GOLDEN_GAMMA)
        pair_sizes, is_win = np.bincount(row_pairs), points == 1
        cubed_sizes = pair_sizes * pair_sizes * pair_sizes
        row_values = {
            "games": None,
            "wins": is_win,
            "draws": points == 0.5,
            "forfeits": rows["is_forfeited"] & (points == 0),
            "seeds": _mark_representatives(row_pairs * (seats.max(initial=0) + 1) + seats),
            "pairs": (1 / pair_sizes)[row_pairs],
            "win_squares": (np.bincount(row_pairs, is_win) ** 2 / cubed_sizes)[row_pairs],
            "score_squares": (np.bincount(row_pairs, points) ** 2 / cubed_sizes)[row_pairs],
            **{name: rows[name] for name in COST_COLUMNS},
        }
        cell_ids = self._get_cell_ids(cell_keys)
        for name, sums in self._sums.items():
            sums.resize(len(self._sorted_ids), refcheck=False)
            totals = sums[cell_ids] + np.bincount(row_cells, row_values[name])
            if name in _COUNT_COLUMNS:
                dtype = np.promote_types(sums.dtype, _get_count_type(totals))
                self._sums[name] = sums.astype(dtype, copy=False)
            self._sums[name][cell_ids] = totals
        row_cell_ids, has_opening = cell_ids[row_cells], rows["opening"] != NO_OPENING
        self._fingerprints.add_rows(row_cell_ids, rows["fingerprint"])
        self._openings.add_rows(row_cell_ids[has_opening], rows["opening"][has_opening])
        return row_pairs

    def build_cells(self, game_codes: np.ndarray, agent_codes: np.ndarray) -> Columns:
        """Build the cells in order of their keys. They take over the sums, so no rows may be added later.

        `game_codes` and `agent_codes` hold the new code for each code in the added rows.
        """
        ids, cells = self._sorted_ids, self._sums
        cells["distinct_games"] = self._fingerprints.count_by_cell(len(ids))
        cells["openings"] = self._openings.count_by_cell(len(ids))
        new_codes = (game_codes, agent_codes, agent_codes, np.arange(_KEY_SHAPE[-1], dtype=np.uint8))
        keys = {
            name: codes[self._sorted_keys // prod(_KEY_SHAPE[index + 1 :]) % _KEY_SHAPE[index]]
            for index, (name, codes) in enumerate(zip(CELL_KEYS, new_codes, strict=True))
        }
        order = np.lexsort(list(keys.values())[::-1])
        ids = ids[order]
        for sums in cells.values():
            sums[:] = sums[ids]
        cells |= {name: codes[order] for name, codes in keys.items()}
        _discount_repeated_games(cells, cells.pop("openings"))
        return cells

    def _get_cell_ids(self, keys: IndexArray) -> IndexArray:
        """Look up distinct `keys`, and give each new one the next id."""
        sorted_keys = np.sort(keys)
        indices = self._sorted_keys.searchsorted(sorted_keys)
        is_new = indices == self._sorted_keys.searchsorted(sorted_keys, "right")
        new_ids = len(self._sorted_ids) + np.arange(is_new.sum())
        self._sorted_keys = np.insert(self._sorted_keys, indices[is_new], sorted_keys[is_new])
        self._sorted_ids = np.insert(self._sorted_ids, indices[is_new], new_ids)
        return self._sorted_ids[self._sorted_keys.searchsorted(keys)].astype(np.int64)


def _get_count_type(counts: np.ndarray) -> np.dtype:
    return np.min_scalar_type(int(counts.max(initial=0)))


def _mark_representatives(ids: IndexArray) -> np.ndarray:
    """Mark one row for each distinct value of `ids`."""
    row_indices, representatives = np.arange(len(ids)), np.empty(ids.max(initial=0) + 1, np.int64)
    representatives[ids] = row_indices
    return np.equal(representatives[ids], row_indices)


def _discount_repeated_games(cells: Columns, opening_counts: np.ndarray) -> None:
    """Agents that repeat their game from each opening give one observation for each, however many rounds.

    With three seats or more, alternate rounds reverse the seating order, so each opening can give two.
    """
    distinct_counts, seed_counts = cells["distinct_games"], cells["seeds"]
    has_two_orders = np.isin(cells["game"], cells["game"][cells["seat"] > 1])
    counts_by_order = np.where(has_two_orders, distinct_counts - distinct_counts // 2, distinct_counts)
    is_repeating = (distinct_counts > 1) & (counts_by_order <= opening_counts.clip(1))
    observation_counts = np.minimum(seed_counts, np.maximum(opening_counts, distinct_counts))
    cells["independent_seeds"] = np.where(is_repeating, observation_counts, seed_counts)
    weights = cells["independent_seeds"][is_repeating] / cells["seeds"][is_repeating]
    for name in _PAIR_COLUMNS:
        cells[name][is_repeating] *= weights


class _DistinctCounter:
    """Counts distinct fingerprints by cell, in a sorted array of keys with the cell id in the high bits."""

    FINGERPRINT_BITS = 40

    def __init__(self) -> None:
        self._key_arrays = [np.zeros(0, np.int64)]

    def add_rows(self, cell_ids: IndexArray, fingerprints: IndexArray) -> None:
        mask = (1 << self.FINGERPRINT_BITS) - 1
        self._key_arrays.append(cell_ids << self.FINGERPRINT_BITS | fingerprints & mask)
        if sum(map(len, self._key_arrays)) > 2 * len(self._key_arrays[0]) + 2**21:
            self._drop_duplicates()

    def count_by_cell(self, cell_count: int) -> np.ndarray:
        """This frees the keys, so no rows may be added later."""
        self._drop_duplicates()
        counts = np.bincount(self._key_arrays.pop() >> self.FINGERPRINT_BITS, None, cell_count)
        return counts.astype(_get_count_type(counts))

    def _drop_duplicates(self) -> None:
        keys, self._key_arrays = np.concatenate(self._key_arrays), []
        keys.sort()
        self._key_arrays = [keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]]


class Strata:
    """The cells by pairing, or each by itself. A column is summed on request, which limits peak memory.

    Attributes:
        pair_counts: The number of observations in each stratum.
        all_duplicates: Whether each stratum's games are paired, and alike in each seat.
    """

    def __init__(self, cells: Columns, by_seat: bool = False) -> None:
        self._cells, self._by_seat = cells, by_seat
        self._starts = find_run_starts(*(cells[name] for name in (CELL_KEYS if by_seat else PAIRING_KEYS)))
        self.pair_counts = self.sum_column("independent_seeds" if by_seat else "pairs")
        # Unpaired games in different seats are separate observations.
        self.all_duplicates = (np.maximum.reduceat(cells["distinct_games"], self._starts) == 1) & (
            self.pair_counts < np.maximum.reduceat(cells["seeds"], self._starts) + 0.5
        )

    def get_codes(self, name: str) -> np.ndarray:
        return self._cells[name].take(self._starts)

    def sum_column(self, name: str) -> FloatArray:
        return np.add.reduceat(self._cells[name], self._starts, dtype=np.float64)

    def sum_squared_deviations(self, draw_value: float) -> FloatArray:
        """Sum the squared deviations of the observations from their mean. `draw_value` is 0 or 0.5."""
        wins, draws, game_counts = map(self.sum_column, ("wins", "draws", "games"))
        if self._by_seat:
            squares = (wins + draw_value**2 * draws) * self.pair_counts / game_counts
        else:
            squares = self.sum_column("score_squares" if draw_value else "win_squares")
        squares -= self.pair_counts * ((wins + draw_value * draws) / game_counts) ** 2
        squares.clip(0, out=squares)
        return squares
