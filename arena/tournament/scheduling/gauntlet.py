"""The gauntlet format."""

from collections.abc import Collection, Iterable
from itertools import combinations
from math import comb

from ...errors import InputError
from .fixed_pairings import FixedPairingsFormat
from .format import TournamentPlan


class Gauntlet(FixedPairingsFormat):
    """The first agent meets every group of the others. Everyone plays a game of one seat."""

    def validate_changes(self, plan: TournamentPlan, removed_names: Collection[str]) -> None:
        if (name := plan.agent_names[0]) in removed_names:
            raise InputError(f"{name} plays every game of the gauntlet; replace it, or start a new run")

    def iterate_groups(
        self, plan: TournamentPlan, agent_count: int, seat_count: int
    ) -> Iterable[tuple[int, ...]]:
        if seat_count == 1:
            return combinations(range(agent_count), 1)
        return ((0, *opponents) for opponents in combinations(range(1, agent_count), seat_count - 1))

    def count_groups(self, plan: TournamentPlan, agent_count: int, seat_count: int) -> int:
        return agent_count if seat_count == 1 else comb(agent_count - 1, seat_count - 1)
