"""Applies a duel's sequential test to its stored games, and then to each new batch."""

from math import isnan
from typing import NamedTuple

from ..storage.schema import ResultBatch
from ..tournament.config import SprtSettings
from ..tournament.manifest import RunManifest
from ..tournament.scheduling.format import POINTS
from ..utils.lazy_imports import pd
from .sprt import MAX_DUPLICATE_PAIRS, SequentialTest

_COLUMNS = ["game_id", "agent", "outcome", "score", "fingerprint"]
_SCORE_DECIMALS = 9


class _GameResult(NamedTuple):
    """A game from the first agent's perspective. `score_lead` is NaN after a forfeit."""

    points: float
    score_lead: float
    fingerprint: int


class DuelMonitor:
    """Checks the test after every pair, so batch sizes and interruptions do not affect where it stops.

    With a list of openings, a pair that repeats an earlier one move for move is no new evidence.
    """

    def __init__(self, settings: SprtSettings, manifest: RunManifest) -> None:
        self.test = SequentialTest(*settings)
        self._first_agent = manifest.agents[0].name
        self._is_ranked_by_score = "score" in manifest.ranked_by.values()
        self._pending_games: list[_GameResult] = []
        self._next_game_id = 0
        self._opening_count = manifest.opening_count
        self._known_pairs: set[tuple[int, ...]] = set()
        self._consecutive_repeat_count = 0

    @property
    def is_exhausted(self) -> bool:
        """Whether a whole cycle of the openings has given no new pair."""
        return self._consecutive_repeat_count >= max(self._opening_count, MAX_DUPLICATE_PAIRS)

    @property
    def is_finished(self) -> bool:
        return self.test.is_finished or self.is_exhausted

    def add_games(self, games: pd.DataFrame) -> None:
        """Add the next rows of the `games` table, up to the pair that finishes the test."""
        is_first_agent, scores = games["agent"] == self._first_agent, games["score"].astype(float)
        score_leads = scores[is_first_agent].to_numpy() - scores[~is_first_agent].to_numpy()
        rows = games.loc[is_first_agent, ["game_id", "outcome", "fingerprint"]].itertuples(index=False)
        for (game_id, outcome, fingerprint), score_lead in zip(rows, score_leads, strict=True):
            if self.is_finished:
                return
            self._next_game_id = game_id + 1
            self._pending_games.append(_GameResult(POINTS[outcome], score_lead, fingerprint))
            if len(self._pending_games) == 2:
                self._add_pair(self._pending_games)
                self._pending_games.clear()

    def add_batch(self, batch: ResultBatch) -> int | None:
        """A `StopRule`: return the first game id to discard once the test has finished."""
        self.add_games(batch.games.select(_COLUMNS).to_pandas())
        return max(self._next_game_id, batch.ids.start) if self.is_finished else None

    def _add_pair(self, pair: list[_GameResult]) -> None:
        fingerprints = tuple(game.fingerprint for game in pair)
        if fingerprints in self._known_pairs:
            self._consecutive_repeat_count += 1
            return
        self._consecutive_repeat_count = 0
        if self._opening_count > 1:
            self._known_pairs.add(fingerprints)
        self.test.add_pair(self._count_half_points(pair), fingerprints)

    def _count_half_points(self, pair: list[_GameResult]) -> int:
        """In a game that is ranked by score, the higher total score wins the whole pair."""
        score_lead = round(sum(game.score_lead for game in pair), _SCORE_DECIMALS)
        if not self._is_ranked_by_score or isnan(score_lead):
            return int(2 * sum(game.points for game in pair))
        return 4 if score_lead > 0 else 0 if score_lead < 0 else 2
