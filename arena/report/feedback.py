"""Feedback: a page for each student, with their own results and nothing of another student's."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from itertools import batched
from pathlib import Path

import pandas as pd

from ..analysis.forfeits import count_forfeits
from ..analysis.grades import compute_baseline_scores
from ..analysis.mistakes import find_mistakes, index_better_moves, judge_moves
from ..analysis.solver_oracle import DEFAULT_NODE_LIMIT, REPORT_FAILURE_LIMIT, SolverOracle
from ..core.rng import derive_seed
from ..errors import ArenaError, HiddenInformationError, InputError
from ..match.replay import RecordedMove, Replay
from ..process.output_capture import LogSection
from ..tournament.archive import Archive
from ..tournament.log_reader import LogReader
from ..tournament.students import find_students
from .html import render_page
from .output_file import write_output_file
from .redaction import remove_directories, remove_note_directories
from .replays import compress_replay

MAX_REPLAYS = 6
MAX_MISTAKES = 10
MAX_TRACEBACKS = 10
MAX_LOG_CHARACTERS = 100_000
OTHER_STUDENTS = "other entrants"
_BATCH_SIZE = 32
"""The number of students whose replays are read in one pass over the tables."""


class FeedbackWriter:
    def __init__(self, archive: Archive, pseudonyms: Mapping[str, str]) -> None:
        self._archive, self._ranked_by, self._pseudonyms = archive, archive.ranked_by, pseudonyms
        self._students, self._is_complete = find_students(archive), archive.is_complete
        self._games = games = archive.read_table("games")
        self._row_indices = games.groupby("agent").indices
        self._scores = _compute_scores(games, self._students.references, self._ranked_by)
        self._entry_files = {
            run.get_name(agent.name): Path(agent.main_files[0]).name
            for run in archive.runs
            for agent in run.manifest.agents
            if len(agent.main_files) == 1
        }
        self._logs = LogReader(archive)
        self._oracle = SolverOracle(DEFAULT_NODE_LIMIT, REPORT_FAILURE_LIMIT)

    def write_pages(self, directory: Path) -> None:
        """Write each student's page in `directory`."""
        try:
            directory.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot create the directory {directory}: {error.strerror}") from None
        paths = {name: directory / file for name, file in _choose_file_names(self._students.names).items()}
        for names in batched(paths, _BATCH_SIZE, strict=False):
            game_ids = {name: self._select_game_ids(name) for name in names}
            replays, error_message = {}, ""
            try:
                requested_ids = sorted({game_id for ids in game_ids.values() for game_id in ids})
                replays = {replay.game_id: replay for replay in self._archive.read_replays(requested_ids)}
            except ArenaError as error:
                error_message = remove_directories(str(error)).partition("\n")[0]
            for name in names:
                own_replays = [replays[game_id] for game_id in game_ids[name] if game_id in replays]
                write_output_file(paths[name], self._build_page(name, own_replays, error_message))

    def _get_rows(self, name: str) -> pd.DataFrame:
        return self._games.iloc[self._row_indices.get(name, [])]

    def _select_game_ids(self, name: str) -> list[int]:
        """Select distinct games that `name` did not win, worst first, alternating among kinds of opponent."""
        rows = self._get_rows(name).drop_duplicates(["game", "fingerprint"])
        is_by_score = (rows["game"].map(self._ranked_by) == "score") | (rows["opponent"] == "")
        rows = rows[is_by_score | (rows["outcome"] != "win")].sort_values(["reward", "score"], kind="stable")
        opponents = rows["opponent"].where(rows["opponent"].isin(self._students.references), "")
        indices = rows.groupby([rows["game"], rows["termination"], opponents]).cumcount()
        return list(rows["game_id"][indices.sort_values(kind="stable").index[:MAX_REPLAYS]])

    def _build_page(self, name: str, replays: list[Replay], error_message: str) -> str:
        rows = self._get_rows(name)
        replays = [_hide_opponents(replay, name, self._students.references) for replay in replays]
        try:
            judged_moves = judge_moves(replays, self._oracle)
        except HiddenInformationError:
            judged_moves = judge_moves([], self._oracle)
        judged_moves = judged_moves[judged_moves["agent"] == name]
        better_moves = index_better_moves(judged_moves)
        log, omitted_section_count = _limit_log(
            self._logs.read_sections(name), set(rows["game_id"]), {replay.game_id for replay in replays}
        )
        scores = self._scores[self._scores["agent"] == name]
        return render_page(
            "feedback.html",
            name=name,
            title=self._archive.directories[0].resolve().name,
            pseudonym=self._pseudonyms.get(name),
            entry_file=self._entry_files.get(name),
            absence_reason=remove_directories(self._students.absent.get(name, "")),
            is_complete=self._is_complete,
            game_count=len(rows),
            scores=_format_scores(scores),
            forfeits=_list_forfeits(rows),
            mistakes=find_mistakes(judged_moves, MAX_MISTAKES).drop(columns=["agent", "best_score"]),
            replays=[compress_replay(replay, better_moves.get(replay.game_id, {})) for replay in replays],
            log=log,
            omitted_section_count=omitted_section_count,
            error_message=error_message,
        )


def _choose_file_names(names: Collection[str]) -> dict[str, str]:
    """Choose names that are valid and distinct on every file system, including those that ignore case."""
    stems = {name: re.sub(r'[<>:"/\\|?*]|^\.', "_", name)[:60] for name in names}
    counts = Counter(stem.casefold() for stem in stems.values())
    return {
        name: stem + f"-{derive_seed(name) % 2**24:06x}" * (counts[stem.casefold()] > 1) + ".html"
        for name, stem in stems.items()
    }


def _hide_opponents(replay: Replay, name: str, references: Collection[str]) -> Replay:
    """Return a copy without other students' names, and without any opponent's notes or search statistics."""

    def get_label(agent: str) -> str:
        return agent if agent == name or agent in references else "another entrant"

    def redact_move(move: RecordedMove) -> RecordedMove:
        if move.agent in (name, None):
            return remove_note_directories(move)
        return move._replace(agent=get_label(move.agent), nodes=None, depth=None, value=None, note=None)

    redacted = copy(replay)
    redacted.seats = [{**seat, "agent": get_label(seat["agent"])} for seat in replay.seats]
    redacted.moves = list(map(redact_move, replay.moves))
    return redacted


def _compute_scores(
    games: pd.DataFrame, references: Collection[str], ranked_by: Mapping[str, str]
) -> pd.DataFrame:
    """Compute each game's default metric, and also the mean score if its scores differ from its rewards."""
    default_scores, mean_scores = (
        compute_baseline_scores(games, references, ranked_by, metric, OTHER_STUDENTS)
        for metric in (None, "mean_score")
    )
    scored_names = games.loc[games["score"].notna() & (games["score"] != games["reward"]), "game"].unique()
    scores = pd.concat([default_scores, mean_scores[mean_scores["game"].isin(scored_names)]])
    return scores.drop_duplicates(["game", "agent", "baseline", "metric"])


def _format_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """Give each metric its own columns, whose names determine the format of their cells."""
    scores = scores.set_index(["game", "baseline"])
    table = scores[~scores.index.duplicated()].drop(columns=["agent", "metric", "score", "low", "high"])
    for metric, rows in scores.groupby("metric", sort=False):
        columns = {f"{metric}": rows["score"], f"{metric}_low": rows["low"], f"{metric}_high": rows["high"]}
        table = table.assign(**columns)
    return table.reset_index().rename(columns={"baseline": "opponent"})


def _list_forfeits(rows: pd.DataFrame) -> list[dict[str, object]]:
    """List the first forfeit of each cause and location, with the number of its kind."""
    rows = rows[rows["error"].notna()]
    locations = rows["error"].map(lambda error: str(re.findall(r'File ".*", line \d+', error)[-1:]))
    forfeits = count_forfeits(rows.assign(agent=locations)).sort_values("game_id").head(MAX_TRACEBACKS)
    ply_counts = dict(zip(rows["game_id"], rows["plies"], strict=True))
    return [
        {
            "count": row["forfeits"],
            "termination": row["termination"],
            "game_id": row["game_id"],
            "ply": ply_counts[row["game_id"]],
            "error": remove_directories(row["error"]),
        }
        for row in forfeits.to_dict("records")
    ]


def _limit_log(
    sections: Iterable[LogSection], game_ids: Collection[int], replay_ids: Collection[int]
) -> tuple[list[LogSection], int]:
    """Return the sections of `game_ids` that fit, those of `replay_ids` first, and the number of the rest."""
    own_sections = [each for each in sections if each.game_id is None or each.game_id in game_ids]
    own_sections.sort(key=lambda each: (each.game_id not in replay_ids, each.game_id or -1))
    shown_sections, capacity = [], MAX_LOG_CHARACTERS
    for section in own_sections:
        if capacity <= 0:
            break
        text = section.text if len(section.text) <= capacity else f"{section.text[:capacity]}... [cut]"
        shown_sections.append(section._replace(text=remove_directories(text).rstrip("\n")))
        capacity -= max(len(text), 40)
    return shown_sections, len(own_sections) - len(shown_sections)
