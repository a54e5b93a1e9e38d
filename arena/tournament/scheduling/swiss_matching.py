"""Matches the agents of a Swiss round, which are given best first, and returns pairs of their ranks.

With an odd count, the bye goes to a low-ranked agent among those with the most games.
"""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

BYE = -1

type Match = tuple[int, int]


class RankedAgent(NamedTuple):
    name: str
    game_count: int
    meeting_counts: Counter[str]
    """The number of games against each opponent."""


def match_optimally(ranking: list[RankedAgent]) -> list[Match]:
    """Minimise the rematches, and then the squared differences in rank."""
    import networkx as nx

    agent_count = len(ranking)
    rematch_cost = agent_count**3
    graph: nx.Graph[int] = nx.Graph()
    for match in combinations(range(agent_count), 2):
        high, low = match
        graph.add_edge(high, low, weight=(low - high) ** 2 + rematch_cost * _count_meetings(ranking, match))
    if agent_count % 2:
        max_game_count = max(agent.game_count for agent in ranking)
        for rank, agent in enumerate(ranking):
            missed_games = max_game_count - agent.game_count
            graph.add_edge(
                rank, BYE, weight=(agent_count - rank) ** 2 + agent_count * rematch_cost * missed_games
            )
    return [match for match in nx.min_weight_matching(graph) if BYE not in match]


def match_greedily(ranking: list[RankedAgent]) -> list[Match]:
    """From the top, match each agent with the nearest one that it has met least, and then undo rematches.

    No rematch remains while every agent has met fewer than half of the others: some other match then
    offers a new opponent to both agents of a rematch.
    """
    unmatched = list(range(len(ranking)))
    if len(ranking) % 2:
        unmatched.remove(max(unmatched, key=lambda rank: (ranking[rank].game_count, rank)))
    matches = []
    while unmatched:
        rank = unmatched.pop(0)
        opponent = _find_opponent(ranking, rank, unmatched)
        unmatched.remove(opponent)
        matches.append((rank, opponent))
    for index in range(len(matches)):
        if _count_meetings(ranking, matches[index]):
            _exchange_opponents(ranking, matches, index)
    return matches


def _find_opponent(ranking: list[RankedAgent], rank: int, candidates: list[int]) -> int:
    for candidate in candidates:
        if not _count_meetings(ranking, (rank, candidate)):
            return candidate
    return min(candidates, key=lambda candidate: _count_meetings(ranking, (rank, candidate)))


def _exchange_opponents(ranking: list[RankedAgent], matches: list[Match], index: int) -> None:
    """Exchange opponents between `matches[index]` and the nearest match with which both become new."""
    first, second = matches[index]
    for other_index in sorted(range(len(matches)), key=lambda other: abs(other - index))[1:]:
        for third, fourth in (matches[other_index], matches[other_index][::-1]):
            if not (_count_meetings(ranking, (first, third)) or _count_meetings(ranking, (second, fourth))):
                matches[index], matches[other_index] = (first, third), (second, fourth)
                return


def _count_meetings(ranking: list[RankedAgent], match: Match) -> int:
    return ranking[match[0]].meeting_counts.get(ranking[match[1]].name, 0)
