"""Mean scores, with confidence intervals that treat the games of one seed and pairing as one observation."""

import numpy as np

from ..utils.paired_comparisons import FloatArray, IndexArray
from .columns import Columns
from .groups import Groups, find_run_starts
from .student_t import compute_t_95

_TERMS = ("total", "forfeits", "count")
_PRODUCTS = [(first, second) for index, first in enumerate(_TERMS) for second in _TERMS[index:]]
SCORE_COLUMNS = ["mean_score", "mean_score_low", "mean_score_high"]


def sum_scores(rows: Columns, row_pairs: IndexArray) -> Columns:
    """Sum the scores in a result of `decode_rows` by game and agent.

    The score of a forfeit is unknown until every chunk has been read, so the sums of squares are stored as
    the products of each pair's `total` score, `forfeits` and `count` of scored or forfeited games.
    """
    scores, is_forfeit = rows["score"], rows["is_forfeited"] & (rows["points"] == 0)
    has_score = ~np.isnan(scores)
    row_terms = (np.where(has_score, scores, 0), is_forfeit, is_forfeit | has_score)
    terms = {name: np.bincount(row_pairs, values) for name, values in zip(_TERMS, row_terms, strict=True)}
    terms |= {f"{first}*{second}": terms[first] * terms[second] for first, second in _PRODUCTS}
    terms["pairs"] = np.minimum(terms["count"], 1)
    pair_rows = np.empty(len(terms["pairs"]), np.int64)
    pair_rows[row_pairs] = np.arange(len(row_pairs))
    groups = Groups(rows["game"][pair_rows], rows["agent"][pair_rows])
    table: Columns = {"game": groups.keys[0], "agent": groups.keys[1]}
    for name, function in (("lowest", np.fmin), ("highest", np.fmax)):
        table[name] = np.full(len(groups), np.nan)
        function.at(table[name], groups.ids[row_pairs], scores)
    return table | {name: groups.sum_values(values) for name, values in terms.items()}


def find_score_ranges(score_sums: Columns, game_count: int) -> tuple[FloatArray, FloatArray]:
    """Return the lowest and the highest score that anyone made, by game code."""
    lowest, highest = np.full((2, game_count), np.nan)
    np.fmin.at(lowest, score_sums["game"], score_sums["lowest"])
    np.fmax.at(highest, score_sums["game"], score_sums["highest"])
    return lowest, highest


@np.errstate(divide="ignore", invalid="ignore")
def summarize_scores(score_sums: Columns, cells: Columns, game_count: int) -> Columns:
    """Compute `mean_score` with Student's 95% interval, from the concatenated results of `sum_scores`.

    A forfeit counts as the lowest score that anyone made in that game, so abandoning a bad game never pays.
    """
    groups = Groups(score_sums["game"], score_sums["agent"])
    games, agents = groups.keys
    sums = {name: groups.sum_values(values) for name, values in score_sums.items()}
    lowest = find_score_ranges(score_sums, game_count)[0][games]
    means = (sums["total"] + sums["forfeits"] * lowest) / sums["count"]
    # A pair's deviation from the mean is the sum of its terms with these coefficients.
    coefficients = dict(zip(_TERMS, (np.ones_like(lowest), lowest, -means), strict=True))
    squared_deviations = sum(
        (1 if first == second else 2) * coefficients[first] * coefficients[second] * sums[f"{first}*{second}"]
        for first, second in _PRODUCTS
    )
    degrees_of_freedom = np.rint(sums["pairs"] / _compute_design_effects(cells)).astype(int) - 1
    variances = np.maximum(squared_deviations, 0) * sums["pairs"] / degrees_of_freedom / sums["count"] ** 2
    distinct_degrees, indices = np.unique(degrees_of_freedom, return_inverse=True)
    margins = np.array(list(map(compute_t_95, distinct_degrees.tolist())))[indices] * np.sqrt(variances)
    estimates = dict(zip(SCORE_COLUMNS, (means, means - margins, means + margins), strict=True))
    return {"game": games, "agent": agents, **estimates}


def _compute_design_effects(cells: Columns) -> FloatArray:
    """The factor by which repeated games inflate the variance of each agent's mean, by game and agent."""
    starts = find_run_starts(cells["game"], cells["agent"])
    repeat_counts = cells["seeds"] / cells["independent_seeds"]
    repeat_counts *= cells["games"]
    game_counts = np.add.reduceat(cells["games"], starts, dtype=np.float64)
    return np.divide(np.add.reduceat(repeat_counts, starts), game_counts)
