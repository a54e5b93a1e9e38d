"""Intransitive results, which a one-dimensional rating cannot represent."""

from collections.abc import Iterator
from itertools import islice, pairwise
from statistics import NormalDist

from ..utils.lazy_imports import pd
from .aggregation import AggregatedGames, build_frame, ensure_aggregated
from .cells import Strata
from .columns import select_rows
from .win_rates import estimate_rates

FAMILY_ERROR_RATE = 0.05
MIN_REPETITION_COUNT = 3
"""The number of identical pairs that shows a pairing to be deterministic."""
MAX_CYCLES_PER_COMPONENT = 20
MAX_EDGES_PER_COMPONENT = 50 * MAX_CYCLES_PER_COMPONENT


def find_cycles(games: pd.DataFrame | AggregatedGames) -> pd.DataFrame:
    """Find the shortest cycles of agents in which each beats the next.

    One agent beats another if its score rate is significantly above 0.5, with a Bonferroni correction for the
    number of pairings. It also does if the rate is above 0.5 and they repeated one pair of games.

    Args:
        games: A `games` table, or the result of `aggregate_games`.

    Returns:
        A row for each cycle, with `game`, `cycle` and `weakest_score_rate`, the lowest rate along it.

    Raises:
        InputError: A required column is missing.
    """
    aggregated = ensure_aggregated(games)
    strata = Strata(aggregated.cells)
    z_score = -NormalDist().inv_cdf(FAMILY_ERROR_RATE / max(len(strata.pair_counts), 2))
    # Both tables have a row for each pairing, in the same order.
    rates = estimate_rates(aggregated.cells, ["opponent"], z_score)
    is_deterministic = strata.all_duplicates & (strata.pair_counts >= MIN_REPETITION_COUNT - 1e-9)
    is_edge = (rates["score_rate_low"] > 0.5) | (is_deterministic & (rates["score_rate"] > 0.5))
    rows = []
    for game, edges in build_frame(select_rows(rates, is_edge), aggregated).groupby("game"):
        pairings = zip(edges["agent"], edges["opponent"], strict=True)
        score_rates = dict(zip(pairings, edges["score_rate"], strict=True))
        for cycle in _find_shortest_cycles(list(score_rates)):
            rows.append((game, " beats ".join(cycle), min(score_rates[edge] for edge in pairwise(cycle))))
    return pd.DataFrame(rows, columns=["game", "cycle", "weakest_score_rate"])


def _find_shortest_cycles(edges: list[tuple[str, str]]) -> Iterator[tuple[str, ...]]:
    """Yield cycles by strongly connected component. Each starts and ends with its smallest name."""
    import networkx as nx  # Slow to import, and no other analysis needs it.

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_edges_from(edges)
    for members in sorted(map(sorted, nx.strongly_connected_components(graph))):
        component = graph.subgraph(members)
        cycles = set()
        for winner, loser in islice(sorted(component.edges), MAX_EDGES_PER_COMPONENT):
            path = nx.shortest_path(component, loser, winner)
            start = path.index(min(path))
            cycles.add((*path[start:], *path[: start + 1]))
        yield from sorted(cycles, key=lambda cycle: (len(cycle), cycle))[:MAX_CYCLES_PER_COMPONENT]
