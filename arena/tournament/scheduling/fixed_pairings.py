"""The base of the formats whose pairings are the same in every round."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...utils.lazy_imports import pd
from .format import PairedRounds, Pairing, TournamentFormat, TournamentPlan

MAX_PAIRINGS = 2_000_000
PAIRING_BLOCK_SIZE = 32
"""Pairings are ordered by blocks of this many agents against as many, so that their processes stay alive."""


class FixedPairingsFormat(TournamentFormat):
    @abstractmethod
    def iterate_groups(
        self, plan: TournamentPlan, agent_count: int, seat_count: int
    ) -> Iterable[tuple[int, ...]]:
        """The groups of agents that meet in one game."""

    @abstractmethod
    def count_groups(self, plan: TournamentPlan, agent_count: int, seat_count: int) -> int:
        """The length of `iterate_groups`."""

    def validate_plan(self, plan: TournamentPlan) -> None:
        plan.reject_baselines()
        plan.reject_seeding()
        self.validate_pairing_count(plan)

    def validate_pairing_count(self, plan: TournamentPlan) -> None:
        for name, seat_count in zip(plan.game_names, plan.seat_counts, strict=True):
            if self.count_groups(plan, len(plan.agent_names), seat_count) > MAX_PAIRINGS:
                raise InputError(f"{name} would have more than {MAX_PAIRINGS:,} pairings, which is the limit")

    def iterate_rounds(
        self, plan: TournamentPlan, read_outcomes: Callable[[], pd.DataFrame]
    ) -> Iterator[PairedRounds]:
        """In each stage the late entrants play the earlier rounds, and then everyone plays the new ones."""
        for previous, stage in plan.iterate_stages():
            if earlier_rounds := range(previous.round_count):
                late_agents = range(previous.agent_count, stage.agent_count)
                yield PairedRounds(self._iterate_pairings(plan, late_agents), earlier_rounds)
            if new_rounds := range(previous.round_count, stage.round_count):
                yield PairedRounds(self._iterate_pairings(plan, range(stage.agent_count)), new_rounds)

    def count_games(self, plan: TournamentPlan) -> int:
        stage = plan.stages[-1]
        return stage.round_count * sum(
            plan.count_rotations(seat_count) * self.count_groups(plan, stage.agent_count, seat_count)
            for seat_count in plan.seat_counts
        )

    def _iterate_pairings(self, plan: TournamentPlan, agents: range) -> Iterator[Pairing]:
        """The pairings whose highest agent index is in `agents`, in order of their blocks."""
        seat_counts, width = plan.seat_counts, max(plan.seat_counts)
        rows: NDArray[np.int32] = np.fromiter(
            (
                (game_index, *group, *[-1] * (width - seat_count))
                for game_index, seat_count in enumerate(seat_counts)
                for group in self.iterate_groups(plan, agents.stop, seat_count)
                if max(group) in agents
            ),
            np.dtype((np.int32, 1 + width)),
        )
        for row_index in np.lexsort(rows[:, :0:-1].T // PAIRING_BLOCK_SIZE):
            game_index, *group = rows[row_index].tolist()
            yield Pairing(game_index, tuple(group[: seat_counts[game_index]]))
