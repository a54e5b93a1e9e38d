"""Compares how often two agents choose the same move with how often equally strong agents do."""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..tournament.position_probe import NO_ANSWER

MAX_PEERS = 9
FALLBACK_PEERS = 3
"""The number of agents of the nearest strength that are used if none is equally strong."""
MAX_DISAGREEMENT_RATIO = 1 / 3
"""An unusual pair disagrees at most this often, relative to its peers."""
SIGNIFICANCE_LEVEL = 0.01
"""For all pairs together."""


class Agreement(NamedTuple):
    positions: int
    agreement_rate: float
    expected_rate: float
    peers: int
    """The number of equally strong agents behind `expected_rate`."""
    same_moves: bool
    """Whether `agreement_rate` is unusually far above `expected_rate`."""


class AgreementModel:
    """Agents are identified by their index in each argument."""

    def __init__(
        self,
        answers: NDArray[np.int64],
        action_counts: Sequence[int],
        strengths: NDArray[np.float64],
        source_groups: NDArray[np.int64],
    ) -> None:
        """Count the agreements between each two agents.

        Args:
            answers: Each agent's choice in each position, or `NO_ANSWER`.
            action_counts: The number of legal actions in each position.
            strengths: Each agent's score, and the lower and upper bounds of its interval.
            source_groups: Equal for agents with the same source, which are never each other's peers.
        """
        has_answer = answers != NO_ANSWER
        self._counts = has_answer.astype(int) @ has_answer.T
        self._matches = np.array([((answers == row) & has_answer).sum(axis=1) for row in answers])
        self._rates = self._matches / np.maximum(self._counts, 1)
        self._chance_rates = (
            (has_answer / np.array(action_counts)) @ has_answer.T / np.maximum(self._counts, 1)
        )
        self._strengths, self._source_groups = strengths, source_groups

    def compare_pair(self, first: int, second: int) -> Agreement:
        from scipy.special import bdtr  # Slow to import.

        count, rate = int(self._counts[first, second]), float(self._rates[first, second])
        if not count:
            return Agreement(0, np.nan, np.nan, 0, same_moves=False)
        baselines = (self._measure_peers(first, second), self._measure_peers(second, first))
        expected_rate = max(float(self._chance_rates[first, second]), *(each for each, _ in baselines))
        p_value = bdtr(count - self._matches[first, second], count, 1 - expected_rate)
        is_unusual = (
            1 - rate <= MAX_DISAGREEMENT_RATIO * (1 - expected_rate)
            and p_value * comb(len(self._rates), 2) < SIGNIFICANCE_LEVEL
        )
        return Agreement(count, rate, expected_rate, max(each for _, each in baselines), bool(is_unusual))

    def _measure_peers(self, agent: int, partner: int) -> tuple[float, int]:
        """Return the median agreement of `agent` with the agents as strong as `partner`, and their number."""
        groups, scores = self._source_groups, self._strengths[:, 0]
        score, low, high = self._strengths[partner]
        is_candidate = (groups != groups[agent]) & (groups != groups[partner]) & (self._counts[agent] > 0)
        candidates = np.flatnonzero(is_candidate)
        candidates = candidates[np.argsort(abs(scores[candidates] - score), kind="stable")]
        equals = candidates[(low <= scores[candidates]) & (scores[candidates] <= high)][:MAX_PEERS]
        peers = equals if len(equals) else candidates[:FALLBACK_PEERS]
        return float(np.median(self._rates[agent, peers])) if len(peers) else 0.0, len(equals)
