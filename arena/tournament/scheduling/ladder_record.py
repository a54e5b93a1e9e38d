"""The results between a ladder's current entrants, and the ratings that they give."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...utils.lazy_imports import pd
from ...utils.paired_comparisons import BradleyTerryModel, FloatArray

_CELL_TYPE = np.dtype([("game_count", np.int64), ("points", np.float64), ("distinct_count", np.int64)])
_EMPTY_CELL = np.zeros((), _CELL_TYPE)


class Strengths(NamedTuple):
    """A normal approximation to the posterior of the entrants' strengths, in log odds."""

    means: FloatArray
    covariance: FloatArray


class LadderRecord:
    """One game's results. A replaced version's are dropped, so the size does not grow with the history."""

    def __init__(self) -> None:
        self._names: pd.Index[str] = pd.Index([], dtype=str)
        self._cells = np.full((0, 0), _EMPTY_CELL)
        """Indexed by the entrant in the first seat, and then by its opponent."""
        self._opening_count = 1
        self._distinct_games: set[tuple[str, str, int]] = set()
        """The agent, opponent and fingerprint of up to one game more than there are openings, by cell."""
        self._estimate: FloatArray | None = None
        """The latest fit, from which the next one converges in a few steps."""

    @property
    def meeting_counts(self) -> NDArray[np.int64]:
        """The number of seat-swapped pairs that each two entrants have played."""
        return self._cells["game_count"]

    def set_entrants(self, names: list[str], opening_count: int) -> None:
        """Index the entrants in the order of `names`, and keep the results between those that remain."""
        old_indices = self._names.get_indexer(pd.Index(names, dtype=str))
        kept = np.flatnonzero(old_indices >= 0)
        cells = np.full((len(names), len(names)), _EMPTY_CELL)
        cells[np.ix_(kept, kept)] = self._cells[np.ix_(old_indices[kept], old_indices[kept])]
        self._names, self._cells, self._estimate = pd.Index(names, dtype=str), cells, None
        self._opening_count = opening_count
        current_names = set(names)
        self._distinct_games = {game for game in self._distinct_games if current_names.issuperset(game[:2])}

    def add_outcomes(self, rows: pd.DataFrame) -> None:
        """Add first-seat rows of the `games` table."""
        firsts, seconds = (self._names.get_indexer(pd.Index(rows[name])) for name in ("agent", "opponent"))
        is_current = (firsts >= 0) & (seconds >= 0)
        indices = firsts[is_current], seconds[is_current]
        outcomes, fingerprints = (rows[name].to_numpy()[is_current] for name in ("outcome", "fingerprint"))
        np.add.at(self._cells["game_count"], indices, 1)
        np.add.at(self._cells["points"], indices, (outcomes == "win") + (outcomes == "draw") / 2)
        names, distinct_counts = self._names.tolist(), self._cells["distinct_count"]
        for first, second, fingerprint in zip(*indices, fingerprints.tolist(), strict=True):
            game = names[first], names[second], fingerprint
            if distinct_counts[first, second] <= self._opening_count and game not in self._distinct_games:
                self._distinct_games.add(game)
                distinct_counts[first, second] += 1

    def find_repeating_pairings(self) -> NDArray[np.bool_]:
        """Whether each two entrants have played one distinct pair for each opening, and then repeated one."""
        is_complete = self._cells["distinct_count"] == self._opening_count
        is_repeating: NDArray[np.bool_] = (
            is_complete & is_complete.T & (self.meeting_counts > self._opening_count)
        )
        return is_repeating

    def estimate_strengths(self) -> Strengths:
        """As in the standings, a repeating pairing counts as one pair for each opening."""
        indices = firsts, seconds = self.meeting_counts.nonzero()
        game_counts = self.meeting_counts[indices]
        model = BradleyTerryModel(
            firsts,
            seconds,
            self._cells["points"][indices] / game_counts,
            len(self._names),
            has_seat_term=True,
        )
        sample_sizes = np.where(
            self.find_repeating_pairings()[indices], float(self._opening_count), game_counts
        )
        estimate = self._estimate = model.maximise_posterior(sample_sizes, self._estimate)
        information = model.compute_information(sample_sizes * model.compute_variances(estimate))
        return Strengths(estimate[:-1], np.linalg.inv(information)[:-1, :-1])
