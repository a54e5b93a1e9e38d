"""A knockout's bracket, which is a function of its seeding and its outcomes."""

from collections import Counter, defaultdict
from itertools import batched
from typing import NamedTuple

from ...utils.lazy_imports import pd
from .format import POINTS, TournamentPlan

MAX_TIE_BREAK_ROUNDS = 5
"""A match that is still tied after this many extra rounds goes to the better seed."""
_ROUND_NAMES = {2: "final", 4: "semi-final", 8: "quarter-final"}


class Match(NamedTuple):
    """`agent` has the better seed, counted from 1. A bye has no opponent."""

    round: str
    seed: int
    agent: str
    points: float | None = None
    opponent_points: float | None = None
    opponent: str = ""
    opponent_seed: int | None = None
    games: int = 0
    winner: str = ""
    """Empty until the match is decided."""
    decided_by: str = ""
    """``points``, ``tie-break``, ``seed`` or ``bye``."""


class Bracket:
    def __init__(self, plan: TournamentPlan) -> None:
        self._names = [plan.agent_names[index] for index in plan.seeding or range(len(plan.agent_names))]
        self._round_length = 2 * len(plan.game_names)
        self._match_length = self._round_length * plan.stages[-1].round_count
        self._points: dict[tuple[str, str], float] = defaultdict(float)
        self._game_counts: Counter[tuple[str, str]] = Counter()

    def add_outcomes(self, rows: pd.DataFrame) -> None:
        for agent, opponent, outcome in zip(rows["agent"], rows["opponent"], rows["outcome"], strict=True):
            self._points[agent, opponent] += POINTS[outcome]
            self._game_counts[agent, opponent] += 1

    def list_matches(self) -> list[Match]:
        """Each round's matches from top to bottom, up to the first round that is undecided."""
        matches: list[Match] = []
        seeds = _arrange_seeds(len(self._names))
        while len(seeds) > 1:
            name = _ROUND_NAMES.get(len(seeds), f"round of {len(seeds)}")
            round_matches = [
                self._create_match(name, *sorted(pair)) for pair in batched(seeds, 2, strict=True)
            ]
            matches += round_matches
            if not all(match.winner for match in round_matches):
                break
            seeds = [
                match.seed if match.winner == match.agent else match.opponent_seed or 0
                for match in round_matches
            ]
        return matches

    def _create_match(self, round_name: str, seed: int, opponent_seed: int) -> Match:
        agent = self._names[seed - 1]
        if opponent_seed > len(self._names):
            return Match(round_name, seed, agent, winner=agent, decided_by="bye")
        opponent = self._names[opponent_seed - 1]
        points, opponent_points = self._points[agent, opponent], self._points[opponent, agent]
        game_count = self._game_counts[agent, opponent]
        match = Match(round_name, seed, agent, points, opponent_points, opponent, opponent_seed, game_count)
        extra_round_count, remainder = divmod(game_count - self._match_length, self._round_length)
        if extra_round_count < 0 or remainder:
            return match
        if points != opponent_points:
            winner = agent if points > opponent_points else opponent
            return match._replace(winner=winner, decided_by="tie-break" if extra_round_count else "points")
        if extra_round_count == MAX_TIE_BREAK_ROUNDS:
            return match._replace(winner=agent, decided_by="seed")
        return match


def _arrange_seeds(agent_count: int) -> list[int]:
    """Seeds in bracket order, so that the best meet last. One above `agent_count` stands for a bye."""
    seeds = [1]
    while len(seeds) < agent_count:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) + 1 - seed)]
    return seeds
