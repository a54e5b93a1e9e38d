"""The format in which entrants meet only the baselines."""

from collections.abc import Iterable
from itertools import combinations
from math import comb

from ...errors import InputError
from .fixed_pairings import FixedPairingsFormat
from .format import TournamentPlan


class Baselines(FixedPairingsFormat):
    """Each entrant meets every group of baselines. Everyone plays a game of one seat."""

    def validate_plan(self, plan: TournamentPlan) -> None:
        plan.reject_seeding()
        if not plan.baseline_count:
            raise InputError("the format baselines needs at least one baseline")
        if plan.baseline_count == len(plan.agent_names):
            raise InputError("there is no entrant besides the baselines")
        for name, seat_count in zip(plan.game_names, plan.seat_counts, strict=True):
            if plan.baseline_count < seat_count - 1:
                raise InputError(
                    f"{name} has {seat_count} seats, so it needs {seat_count - 1} baselines, "
                    f"not {plan.baseline_count}; to repeat one, give each copy a label"
                )
            if plan.seat is not None and plan.seat >= seat_count:
                raise InputError(f"seat must be from 0 to {seat_count - 1} in {name}, not {plan.seat}")
        self.validate_pairing_count(plan)

    def iterate_groups(
        self, plan: TournamentPlan, agent_count: int, seat_count: int
    ) -> Iterable[tuple[int, ...]]:
        if seat_count == 1:
            return combinations(range(agent_count), 1)
        return (
            (entrant, *baselines)
            for entrant in range(plan.baseline_count, agent_count)
            for baselines in combinations(range(plan.baseline_count), seat_count - 1)
        )

    def count_groups(self, plan: TournamentPlan, agent_count: int, seat_count: int) -> int:
        if seat_count == 1:
            return agent_count
        return (agent_count - plan.baseline_count) * comb(plan.baseline_count, seat_count - 1)
