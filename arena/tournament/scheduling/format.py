"""The interface of a tournament format."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, Protocol

import msgspec

from ...errors import InputError
from ...utils.lazy_imports import pd

POINTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}


class Stage(msgspec.Struct, frozen=True):
    """The size of a run when it was started or extended."""

    agent_count: int = msgspec.field(name="agents")
    round_count: int = msgspec.field(name="rounds")


class LadderState(msgspec.Struct, kw_only=True):
    """A ladder's entrants, and the game from which they have been the same."""

    precision: float
    """The 95% margin, in Elo, at which the lead of one entrant over another is settled."""
    versions: dict[str, list[int]] = {}
    """The agent index of each version of each submission, oldest first."""
    first_game_id: int = 0

    def list_current_indices(self) -> list[int]:
        return [indices[-1] for indices in self.versions.values()]


class TournamentPlan(NamedTuple):
    """Everything that a schedule depends on, apart from results."""

    seed: int
    game_names: list[str]
    seat_counts: list[int]
    agent_names: list[str]
    stages: list[Stage]
    late_seed: int | None = None
    """If not None, it replaces `seed` in every pairing with one of `user_agent_indices`."""
    user_agent_indices: frozenset[int] = frozenset()
    baseline_count: int = 0
    """The baselines are the first agents."""
    seat: int | None = None
    """The seat of every entrant, or None if the seats rotate."""
    seeding: tuple[int, ...] = ()
    """Every agent's index, from the best seed to the worst; empty if no earlier run seeds this one."""
    ladder: LadderState | None = None
    opening_count: int = 1
    """The number of openings through which the rounds cycle."""

    def require_two_seats(self, format_name: str) -> None:
        for name, seat_count in zip(self.game_names, self.seat_counts, strict=True):
            if seat_count != 2:
                raise InputError(f"{format_name} needs games of two seats, and {name} has {seat_count}")

    def reject_seeding(self) -> None:
        if self.seeding:
            raise InputError("seeding needs the format knockout")

    @property
    def first_game_id(self) -> int:
        """The id at which the schedule starts. Earlier games are stored already."""
        return self.ladder.first_game_id if self.ladder else 0

    def reject_baselines(self) -> None:
        """Raise `InputError` for the settings that only the format `Baselines` can schedule."""
        if self.baseline_count:
            raise InputError("baselines cannot be combined with another format; omit format")
        if self.seat is not None:
            raise InputError("seat needs baselines to play the other seats; add a baseline")

    def count_rotations(self, seat_count: int) -> int:
        """The number of games of one pairing in one round."""
        return seat_count if self.seat is None else 1

    def sort_agents(self, agent_indices: tuple[int, ...]) -> list[int]:
        """Entrants before baselines, and then by name, so that an agent's index affects no game."""
        return sorted(agent_indices, key=lambda index: (index < self.baseline_count, self.agent_names[index]))

    def get_pairing_seed(self, agent_indices: tuple[int, ...]) -> int:
        if self.late_seed is None or self.user_agent_indices.isdisjoint(agent_indices):
            return self.seed
        return self.late_seed

    def iterate_stages(self) -> Iterator[tuple[Stage, Stage]]:
        """Each stage after its predecessor, which for the first is empty."""
        return pairwise([Stage(0, 0), *self.stages])


class Pairing(NamedTuple):
    game_index: int
    agent_indices: tuple[int, ...]


class PairedRounds(NamedTuple):
    """Pairings that are each played once in every rotation in each of `rounds`."""

    pairings: Iterable[Pairing]
    """Iterated once, so millions of them can come from a generator."""
    rounds: range


class TournamentFormat(Protocol):
    """A format that inherits from this class needs only the abstract methods."""

    @abstractmethod
    def validate_plan(self, plan: TournamentPlan) -> None:
        """Raise `InputError` if this format cannot schedule `plan`."""

    @abstractmethod
    def iterate_rounds(
        self, plan: TournamentPlan, read_outcomes: Callable[[], pd.DataFrame]
    ) -> Iterator[PairedRounds]:
        """The whole schedule, in order; the tournament is complete when it ends.

        `read_outcomes` returns the rows of the games that were yielded since its previous call, with the
        `OUTCOME_COLUMNS`. Resuming iterates from the start, so equal outcomes must give equal pairings.
        """

    @abstractmethod
    def count_games(self, plan: TournamentPlan) -> int | None:
        """The total number of games, or None if it depends on their outcomes."""

    def validate_changes(self, plan: TournamentPlan, removed_names: Collection[str]) -> None:
        """Raise `InputError` if agents of `plan` cannot be replaced, or `removed_names` cannot be removed."""
        return

    def compute_ranking(
        self, plan: TournamentPlan, read_outcomes: Callable[[], pd.DataFrame]
    ) -> pd.DataFrame | None:
        """The values by which the format's own rules rank agents, or None to rank them by strength.

        The index is the game and the agent. Higher is better, and each column breaks the earlier ones' ties.
        `read_outcomes` returns the rows of all games so far.
        """
        return None

    def build_bracket(
        self, plan: TournamentPlan, read_outcomes: Callable[[], pd.DataFrame]
    ) -> pd.DataFrame | None:
        """A row for each elimination match so far. `read_outcomes` is as for `compute_ranking`."""
        return None
