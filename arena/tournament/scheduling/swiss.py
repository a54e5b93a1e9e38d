"""The Swiss format."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from ...core.rng import derive_seed
from ...errors import InputError
from ...utils.lazy_imports import pd
from .format import POINTS, PairedRounds, Pairing, TournamentFormat, TournamentPlan
from .swiss_matching import RankedAgent, match_greedily, match_optimally
from .swiss_ranking import compute_tie_breaks

MAX_ROUNDS = 100_000
"""A round cannot start before the previous one ends, so rounds cannot share a batch."""
MAX_OPTIMAL_COUNT = 64
"""An optimal matching takes cubic time, so more agents than this are matched greedily."""


class _Record:
    """One agent's results in one game."""

    def __init__(self) -> None:
        self.points, self.game_count = 0.0, 0
        self.meeting_counts: Counter[str] = Counter()

    @property
    def mean_score(self) -> float:
        return self.points / self.game_count if self.game_count else 0.5

    def add_outcome(self, opponent: str, outcome: str) -> None:
        self.points += POINTS[outcome]
        self.game_count += 1
        self.meeting_counts[opponent] += 1


class Swiss(TournamentFormat):
    """Agents with similar scores meet, and none meet again while that can be avoided."""

    def __init__(self, max_optimal_count: int = MAX_OPTIMAL_COUNT) -> None:
        self._max_optimal_count = max_optimal_count

    def validate_plan(self, plan: TournamentPlan) -> None:
        plan.reject_baselines()
        plan.reject_seeding()
        plan.require_two_seats("a Swiss")
        if (round_count := plan.stages[-1].round_count) > MAX_ROUNDS:
            raise InputError(f"rounds must be at most {MAX_ROUNDS:,} in a Swiss, not {round_count:,}")
        if any(stage.round_count == previous.round_count for previous, stage in plan.iterate_stages()):
            raise InputError("a late entrant joins a Swiss in its new rounds, so raise rounds too")

    def iterate_rounds(
        self, plan: TournamentPlan, read_outcomes: Callable[[], pd.DataFrame]
    ) -> Iterator[PairedRounds]:
        records: dict[str, dict[str, _Record]] = {name: defaultdict(_Record) for name in plan.game_names}
        indices = {name: index for index, name in enumerate(plan.agent_names)}
        for previous, stage in plan.iterate_stages():
            # This order breaks ties between equal scores.
            names = sorted(
                plan.agent_names[: stage.agent_count], key=lambda name: derive_seed(plan.seed, name)
            )
            for round_index in range(previous.round_count, stage.round_count):
                rows = read_outcomes()
                columns = (rows[name].tolist() for name in ("game", "agent", "opponent", "outcome"))
                for game_name, agent, opponent, outcome in zip(*columns, strict=True):
                    records[game_name][agent].add_outcome(opponent, outcome)
                pairings = [
                    Pairing(game_index, (indices[first], indices[second]))
                    for game_index, game_name in enumerate(plan.game_names)
                    for first, second in self._pair_agents(names, records[game_name])
                ]
                yield PairedRounds(pairings, range(round_index, round_index + 1))

    def count_games(self, plan: TournamentPlan) -> int:
        return len(plan.game_names) * sum(
            (stage.round_count - previous.round_count) * (stage.agent_count // 2 * 2)
            for previous, stage in plan.iterate_stages()
        )

    def compute_ranking(
        self, plan: TournamentPlan, read_outcomes: Callable[[], pd.DataFrame]
    ) -> pd.DataFrame:
        return compute_tie_breaks(plan, read_outcomes())

    def _pair_agents(self, names: list[str], records: dict[str, _Record]) -> list[tuple[str, str]]:
        ranking = [
            RankedAgent(name, records[name].game_count, records[name].meeting_counts)
            for name in sorted(names, key=lambda name: -records[name].mean_score)
        ]
        match_agents = match_optimally if len(names) <= self._max_optimal_count else match_greedily
        return [
            (ranking[high].name, ranking[low].name)
            for high, low in sorted(map(sorted, match_agents(ranking)))
        ]
