"""The round-robin format."""

from collections.abc import Iterable
from itertools import combinations
from math import comb

from .fixed_pairings import FixedPairingsFormat
from .format import TournamentPlan


class RoundRobin(FixedPairingsFormat):
    """Every group of agents meets in every round."""

    def iterate_groups(
        self, plan: TournamentPlan, agent_count: int, seat_count: int
    ) -> Iterable[tuple[int, ...]]:
        return combinations(range(agent_count), seat_count)

    def count_groups(self, plan: TournamentPlan, agent_count: int, seat_count: int) -> int:
        return comb(agent_count, seat_count)
