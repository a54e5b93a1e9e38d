"""Turns a format's pairings into games, with ids, seeds and seats.

Games are numbered round by round, so a partial run is balanced and added rounds only append.
"""

from array import array
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.rng import GOLDEN_GAMMA, derive_seed
from ...storage.outcome_cursor import OutcomeCursor
from ...storage.reader import RunReader
from ...utils.lazy_imports import pd
from .format import PairedRounds, TournamentFormat, TournamentPlan

NO_AGENT = -1


class ScheduledGames(NamedTuple):
    """Consecutive games, one row each."""

    first_id: int
    game_indices: NDArray[np.int64]
    rounds: NDArray[np.int64]
    seeds: NDArray[np.int64]
    rotations: NDArray[np.int64]
    """The game's index within its pair."""
    lineups: NDArray[np.int64]
    """The agent in each seat, then `NO_AGENT` for the seats that the game lacks."""


class Segment:
    """The games of one `PairedRounds`, generated on demand."""

    def __init__(self, plan: TournamentPlan, first_id: int, paired_rounds: PairedRounds) -> None:
        # Each array has an item for each pairing. There may be millions, so none is a Python object.
        game_indices, seeds, orders, width = array("i"), array("q"), array("i"), max(plan.seat_counts)
        for game_index, agent_indices in paired_rounds.pairings:
            order = plan.sort_agents(agent_indices)
            # Entrants that play alone or against baselines are compared on the same seeds.
            shares_seeds = len(order) == 1 or plan.baseline_count > 0
            names = [plan.agent_names[index] for index in (order[1:] if shares_seeds else order)]
            game_indices.append(game_index)
            seeds.append(
                derive_seed(plan.get_pairing_seed(agent_indices), plan.game_names[game_index], names)
            )
            orders.extend(order + [NO_AGENT] * (width - len(order)))
        self._game_indices, self._seeds = np.asarray(game_indices), np.asarray(seeds)
        self._orders = np.asarray(orders).reshape(-1, width)
        self._seat_counts, self._first_seat = np.array(plan.seat_counts), plan.seat or 0
        rotation_counts = np.array([plan.count_rotations(seat_count) for seat_count in plan.seat_counts])
        self._offsets = np.append(0, rotation_counts[self._game_indices].cumsum())
        """The index within a round of each pairing's first game, and then the length of a round."""
        self._round_length, self._first_round = int(self._offsets[-1]), paired_rounds.rounds.start
        self.ids = range(first_id, first_id + len(paired_rounds.rounds) * self._round_length)

    def find_pair_boundary(self, game_id: int) -> int:
        """The first id from `game_id` on that does not split a pair."""
        if game_id >= self.ids.stop:
            return self.ids.stop
        offset = (game_id - self.ids.start) % self._round_length
        return game_id - offset + int(self._offsets[self._offsets.searchsorted(offset)])

    def get_games(self, ids: range) -> ScheduledGames:
        rounds, offsets = np.divmod(np.arange(ids.start, ids.stop) - self.ids.start, self._round_length)
        rounds += self._first_round
        pairings = self._offsets.searchsorted(offsets, side="right") - 1
        game_indices = self._game_indices[pairings].astype(np.int64)
        rotations, seat_counts = offsets - self._offsets[pairings], self._seat_counts[game_indices]
        # With three seats or more, odd rounds reverse the seating order.
        directions, width = 1 - 2 * (rounds & 1), self._orders.shape[1]
        lineups = np.empty((len(ids), width), np.int64)
        for seat in range(width):
            rotated = directions * (seat - self._first_seat + rotations) % seat_counts
            positions = np.where(seat < seat_counts, rotated, seat)
            lineups[:, seat] = self._orders.take(pairings * width + positions)
        # 53 bits survive floats, JSON and spreadsheets.
        seeds = (self._seeds[pairings] + rounds * GOLDEN_GAMMA) & (2**53 - 1)
        return ScheduledGames(ids.start, game_indices, rounds, seeds, rotations, lineups)


class Schedule:
    """With a `cursor`, the format receives only the outcomes that it has not returned before."""

    def __init__(
        self, plan: TournamentPlan, tournament_format: TournamentFormat, cursor: OutcomeCursor | None = None
    ) -> None:
        self.plan, self.format, self._cursor = plan, tournament_format, cursor

    def validate_plan(self) -> None:
        self.format.validate_plan(self.plan)

    @cached_property
    def game_count(self) -> int | None:
        """None if the total depends on the outcomes."""
        return self.format.count_games(self.plan)

    def iterate_segments(self, reader: RunReader) -> Iterator[Segment]:
        """Before the next segment is requested, `reader` must hold the games of all earlier ones."""
        first_id, cursor = self.plan.first_game_id, self._cursor or OutcomeCursor(reader)

        def read_outcomes() -> pd.DataFrame:
            return cursor.read_until(first_id)

        for paired_rounds in self.format.iterate_rounds(self.plan, read_outcomes):
            segment = Segment(self.plan, first_id, paired_rounds)
            yield segment
            first_id = segment.ids.stop

    def is_complete(self, reader: RunReader, played_count: int) -> bool:
        if self.game_count is not None:
            return played_count == self.game_count
        return all(segment.ids.stop <= played_count for segment in self.iterate_segments(reader))
