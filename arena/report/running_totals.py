"""Each agent's record so far, updated from the rows of a run as they are played."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..storage.schema import OUTCOMES
from ..utils.arrow_arrays import convert_to_numpy

TOTALS_COLUMNS = ["game", "agent", "outcome", "score"]


class AgentTotals(NamedTuple):
    wins: float
    draws: float
    losses: float
    score_sum: float
    score_count: float
    """A game that ended in a forfeit may have no score."""

    @property
    def score_rate(self) -> float:
        return (self.wins + self.draws / 2) / max(self.wins + self.draws + self.losses, 1)

    @property
    def mean_score(self) -> float:
        return self.score_sum / max(self.score_count, 1)


class RunningTotals:
    """It works on dictionary codes, so a row costs nanoseconds, and it keeps no rows."""

    def __init__(self) -> None:
        self._sums: dict[str, dict[str, np.ndarray[tuple[int]]]] = defaultdict(dict)

    def add_rows(self, games: pa.Table) -> None:
        """Add rows of the `games` table that have the `TOTALS_COLUMNS`."""
        for rows in games.select(TOTALS_COLUMNS).to_batches():
            game_names, agent_names, outcomes = (
                rows[name].dictionary.to_pylist() for name in TOTALS_COLUMNS[:3]
            )
            game_codes, agent_codes, outcome_codes = (
                convert_to_numpy(rows[name].indices, np.int64) for name in TOTALS_COLUMNS[:3]
            )
            keys, key_count = game_codes * len(agent_names) + agent_codes, len(game_names) * len(agent_names)
            counts = np.bincount(keys * len(outcomes) + outcome_codes, minlength=key_count * len(outcomes))
            scores = convert_to_numpy(rows["score"], np.float64, np.nan)
            has_score = np.isfinite(scores)
            sums = np.column_stack(
                [
                    counts.reshape(key_count, len(outcomes)) @ np.equal.outer(outcomes, OUTCOMES),
                    np.bincount(keys, np.where(has_score, scores, 0), key_count),
                    np.bincount(keys, has_score, key_count),
                ]
            )
            for key in np.flatnonzero(sums.any(axis=1)).tolist():
                game_code, agent_code = divmod(key, len(agent_names))
                agent_sums, agent = self._sums[game_names[game_code]], agent_names[agent_code]
                agent_sums[agent] = agent_sums.get(agent, 0) + sums[key]

    def get_totals(self, game: str, agents: Iterable[str]) -> dict[str, AgentTotals]:
        """The totals of those of `agents` that have played `game`."""
        sums = self._sums[game]
        return {agent: AgentTotals(*sums[agent].tolist()) for agent in agents if agent in sums}
