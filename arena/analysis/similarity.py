"""Finds pairs of students with the same source or with unusually similar moves."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import check_range
from ..loading.descriptor import Descriptor
from ..tournament.archive import Archive
from ..tournament.manifest import load_playable_manifest
from ..tournament.position_probe import PositionProbe
from ..tournament.students import find_students
from ..utils.lazy_imports import pd
from ..utils.progress import create_progress_bar
from .move_agreement import Agreement, AgreementModel
from .source_fingerprint import fingerprint_sources

DEFAULT_POSITION_COUNT = 300
DEFAULT_PROBE_SECONDS = 10.0
SIMILARITY_NOTICE = (
    "Similarity is evidence for a person to read, not a verdict: starter code, or a standard algorithm "
    "with the same tie-break, also produces it."
)
_COLUMNS = ["game", "agent", "other", "same_source", "same_moves", "source_copies", *Agreement._fields[:-1]]


def find_similar_pairs(
    archive: Archive, standings: pd.DataFrame, position_count: int, time_limit: float
) -> pd.DataFrame:
    """Build the table of `Results.similarity`."""
    check_range("positions", position_count, 0, 10**5)
    check_range("time_limit", time_limit, 0, 10**6)
    students = set(find_students(archive).entered)
    sources: dict[str, str] = {}
    probed_games: dict[str, _ProbedGame] = {}
    for run in archive.runs:
        manifest = load_playable_manifest(run.directory)
        entrants = {name: each for each in manifest.agents if (name := run.get_name(each.name)) in students}
        target_counts = Counter(entrant.target for entrant in entrants.values())
        sources |= {
            name: _identify_source(name, each, target_counts[each.target] > 1)
            for name, each in entrants.items()
        }
        with manifest.open_pool(run.directory) as pool:
            for game_index, game in enumerate(manifest.games):
                probe = PositionProbe(game.make_game(), game_index, manifest.config, position_count)
                probed = probed_games.setdefault(
                    run.get_name(game.name), _ProbedGame(probe.action_counts, {})
                )
                if probed.action_counts == probe.action_counts:  # Runs with other seats have other positions.
                    for name in create_progress_bar(None, "agent", list(entrants), desc="Comparing"):
                        probed.answers[name] = probe.collect_answers(entrants[name], pool, time_limit)
    rows = [
        row
        for game_name, probed in probed_games.items()
        for row in _compare_students(game_name, probed, sources, standings[standings["game"] == game_name])
    ]
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return table.sort_values(
        ["same_source", "agreement_rate"], ascending=False, kind="stable", ignore_index=True
    )


class _ProbedGame(NamedTuple):
    action_counts: list[int]
    answers: dict[str, NDArray[np.int64]]


def _identify_source(name: str, entrant: Descriptor, shares_file: bool) -> str:
    """Agents that one file defines, or that differ in their options, do not have the same source."""
    fingerprint = fingerprint_sources(entrant.files | (entrant.data_files if entrant.command else {}))
    options = "" if entrant.command else entrant.options
    return f"{fingerprint or name}:{entrant.member if shares_file else ''}:{options}"


def _compare_students(
    game_name: str, probed: _ProbedGame, sources: dict[str, str], standings: pd.DataFrame
) -> list[dict[str, object]]:
    if len(names := sorted(probed.answers)) < 2:
        return []
    column = "mean_score" if (standings["ranked_by"] == "score").any() else "score_rate"
    strengths = standings.set_index("agent").reindex(names)[[column, f"{column}_low", f"{column}_high"]]
    _, source_groups = np.unique([sources[name] for name in names], return_inverse=True)
    answers = np.array([probed.answers[name] for name in names])
    model = AgreementModel(answers, probed.action_counts, strengths.to_numpy(float), source_groups)
    copy_counts, rows = Counter(source_groups.tolist()), []
    for first, second in combinations(range(len(names)), 2):
        agreement = model.compare_pair(first, second)
        has_same_source = bool(source_groups[first] == source_groups[second])
        if has_same_source or agreement.same_moves:
            copy_count = copy_counts[source_groups[first]] if has_same_source else 0
            row = {"game": game_name, "agent": names[first], "other": names[second], **agreement._asdict()}
            rows.append(row | {"same_source": has_same_source, "source_copies": copy_count})
    return rows
