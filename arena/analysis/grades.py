"""Grades: each student's score against each baseline, compared with required scores."""

from collections.abc import Collection, Iterable, Mapping
from math import isfinite, isnan, nan
from typing import NamedTuple

from ..errors import InputError, make_unknown_name_error
from ..tournament.archive import OPPONENT_SEPARATOR
from ..tournament.students import Students
from ..utils.lazy_imports import pd
from .aggregation import NO_OPPONENT, aggregate_games
from .forfeits import mark_forfeits
from .standings import compute_mean_scores
from .win_rates import RECORD_COLUMNS, compute_win_rates

METRICS = ("score_rate", "win_rate", "mean_score")
_KEYS = ["game", "agent", "baseline"]
_ESTIMATE_COLUMNS = ["score", "low", "high"]


class _Estimate(NamedTuple):
    """A score and its 95% interval. All are NaN without a game."""

    score: float = nan
    low: float = nan
    high: float = nan


class _Criterion(NamedTuple):
    """One baseline in one game, and the score that is required against it, if any."""

    game: str
    baseline: str
    metric: str
    threshold: float | None


def compute_baseline_scores(
    games: pd.DataFrame,
    baselines: Collection[str],
    ranked_by: Mapping[str, str],
    metric: str | None = None,
    pooled_name: str = "",
) -> pd.DataFrame:
    """Compute each agent's record against each of `baselines`. In a game of one seat, that is the game.

    With a `pooled_name`, all other opponents count as one baseline of that name.

    Returns:
        A row for each `game`, `agent` and `baseline`, with counts of games, the `metric`, and its value
        `score` with the 95% interval `low` to `high`. The default metric follows `ranked_by`.

    Raises:
        InputError: `metric` is unknown.
    """
    if metric is not None and metric not in METRICS:
        raise make_unknown_name_error("metric", metric, METRICS)
    names = games[["game", "agent", "opponent"]].astype(str)
    baseline_names = {
        name: _resolve_baseline_name(name, baselines) or pooled_name for name in names["opponent"].unique()
    }
    is_single_seat = names["opponent"] == NO_OPPONENT
    groups = names.assign(baseline=names["opponent"].map(baseline_names).mask(is_single_seat, names["game"]))
    groups = groups.astype({"baseline": str}).fillna({"baseline": ""})
    # Each group is analysed as one agent. No row is dropped, so a forfeit scores as it does in the standings.
    groups["group"] = groups.groupby(_KEYS).ngroup().astype(str)
    aggregated = aggregate_games(games.assign(agent=groups["group"]))
    estimates = compute_win_rates(aggregated).merge(compute_mean_scores(aggregated), how="left")
    table = groups[groups["baseline"] != ""].drop_duplicates("group")
    table = table.merge(estimates.rename(columns={"agent": "group"}), on=["game", "group"])
    is_by_score = (table["game"].map(dict(ranked_by)) == "score") | (table["opponent"] == NO_OPPONENT)
    table["metric"] = metric or is_by_score.map({True: "mean_score", False: "score_rate"})
    for column, suffix in zip(_ESTIMATE_COLUMNS, ("", "_low", "_high"), strict=True):
        table[column] = [float(row[row["metric"] + suffix]) for row in table.to_dict("records")]
    table = table.sort_values(_KEYS, ignore_index=True)
    return table[[*_KEYS, *RECORD_COLUMNS, "metric", *_ESTIMATE_COLUMNS]]


def _resolve_baseline_name(opponent: str, baselines: Collection[str]) -> str:
    """Return the joined names of the baselines that fill every other seat, or an empty string."""
    names = {opponent} if opponent in baselines else set(opponent.split(OPPONENT_SEPARATOR))
    return OPPONENT_SEPARATOR.join(sorted(names)) if all(name in baselines for name in names) else ""


def compute_grades(
    games: pd.DataFrame,
    students: Students,
    require: Mapping[str, float],
    ranked_by: Mapping[str, str],
    metric: str | None = None,
) -> pd.DataFrame:
    """Build the table of `Results.grades` from a `games` table."""
    scores = compute_baseline_scores(games, {*students.references, *require}, ranked_by, metric)
    graded_names = [name for name in students.names if name not in require]
    if not graded_names:
        raise InputError("the run has no student to grade: every agent is a baseline or is excluded")
    scores = scores[scores["agent"].isin(graded_names)]
    criteria = _list_criteria(scores, require, [*students.references, *students.entered])
    estimates = {
        (row["game"], row["agent"], row["baseline"]): _Estimate(*(row[name] for name in _ESTIMATE_COLUMNS))
        for row in scores.to_dict("records")
    }
    is_forfeit = mark_forfeits(games)
    game_counts, forfeit_counts = (rows["agent"].value_counts() for rows in (games, games[is_forfeit]))
    has_several_games = scores["game"].nunique() > 1
    rows = []
    for name in graded_names:
        results = {each: estimates.get((each.game, name, each.baseline), _Estimate()) for each in criteria}
        game_count, forfeit_count = int(game_counts.get(name, 0)), int(forfeit_counts.get(name, 0))
        if name in students.absent:
            verdict = _Verdict(passed=False, uncertain=False, reason=students.absent[name])
        elif not require and 0 < game_count == forfeit_count:
            verdict = _Verdict(passed=False, uncertain=False, reason="finished no game")
        else:
            verdict = _decide_verdict(results, has_several_games)
        if forfeit_count:
            verdict = verdict._replace(
                reason=f"{verdict.reason}; forfeited {forfeit_count} of {game_count} games"
            )
        rows.append(
            {"agent": name, **verdict._asdict(), "games": game_count, "forfeits": forfeit_count}
            | dict(_iterate_score_cells(results, has_several_games))
        )
    return pd.DataFrame(rows)


def _list_criteria(
    scores: pd.DataFrame, require: Mapping[str, float], agent_names: Collection[str]
) -> list[_Criterion]:
    criteria = [
        _Criterion(row["game"], row["baseline"], row["metric"], require.get(row["baseline"]))
        for row in scores.drop_duplicates(["game", "baseline"]).to_dict("records")
    ]
    baselines = [criterion.baseline for criterion in criteria]
    for name, threshold in require.items():
        if isinstance(threshold, bool) or not isinstance(threshold, int | float) or not isfinite(threshold):
            raise InputError(f"the required score against {name} must be a finite number, not {threshold!r}")
        if name not in baselines:
            if name in agent_names:
                raise InputError(f"require names {name}, against which no student has played a game")
            raise make_unknown_name_error("baseline", name, baselines or agent_names)
    for criterion in criteria:
        if criterion.metric != "mean_score" and not 0 <= (criterion.threshold or 0) <= 1:
            raise InputError(
                f"the required {criterion.metric} against {criterion.baseline} must be from 0 to 1, not "
                f"{criterion.threshold:g}; to require points, set metric to mean_score"
            )
    return sorted(criteria, key=lambda criterion: (criterion.game, criterion.baseline))


class _Verdict(NamedTuple):
    passed: bool
    uncertain: bool
    reason: str


def _decide_verdict(results: Mapping[_Criterion, _Estimate], has_several_games: bool) -> _Verdict:
    """A pass is uncertain if any requirement is, and a failure only if every failed requirement is."""
    passes: list[_Verdict] = []
    failures: list[_Verdict] = []
    for criterion, estimate in results.items():
        if (threshold := criterion.threshold) is None:
            continue
        is_passed = estimate.score >= threshold
        is_certain = estimate.low >= threshold or estimate.high < threshold
        opponent = f"against {criterion.baseline}" + f" at {criterion.game}" * has_several_games
        metric = criterion.metric.replace("_", " ")
        reason = (
            f"no result {opponent}"
            if isnan(estimate.score)
            else f"{metric} {_format_score(estimate.score, threshold)} {opponent} "
            f"{'meets' if is_passed else 'is below'} the required {threshold:g}"
        )
        (passes if is_passed else failures).append(_Verdict(is_passed, not is_certain, reason))
    deciding, combine = (failures, all) if failures else (passes, any)
    reason = "; ".join(each.reason for each in deciding) or "entered, and no score is required"
    return _Verdict(not failures, combine(each.uncertain for each in deciding), reason)


def _format_score(score: float, threshold: float) -> str:
    """Use enough decimals that a score just below `threshold` does not round up to it."""
    candidates = (round(score, decimal_count) for decimal_count in range(3, 13))
    return f"{next((each for each in candidates if (each < threshold) == (score < threshold)), score):.15g}"


def _iterate_score_cells(
    results: Mapping[_Criterion, _Estimate], has_several_games: bool
) -> Iterable[tuple[str, float]]:
    for criterion, estimate in results.items():
        column = f"{criterion.metric}_vs_{criterion.baseline}" + f"_at_{criterion.game}" * has_several_games
        yield from zip((column, f"{column}_low", f"{column}_high"), estimate, strict=True)
