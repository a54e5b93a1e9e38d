"""Selects the content of the HTML report, so that its size is bounded however large the run."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import pandas as pd

from ..analysis.mistakes import BetterMoves, compute_accuracy, find_mistakes, index_better_moves, judge_moves
from ..analysis.solver_oracle import DEFAULT_NODE_LIMIT, REPORT_FAILURE_LIMIT, SolverOracle
from ..errors import ArenaError, HiddenInformationError
from .html import render_page
from .output_file import write_output_file
from .overview import build_overview, render_within_size
from .redaction import Redactor, remove_directories
from .replays import CompressedReplay, compress_replay
from .source import ReportSource

MAX_PAGE_BYTES = 4_800_000
MAX_REPLAY_BYTES = 1_500_000
# These two totals are divided among the game names.
REPLAY_COUNT = 120
JUDGED_GAME_COUNT = 400


def write_report(source: ReportSource, path: Path, redactor: Redactor) -> Path:
    """Write the report to `path`, halving its content limits until it fits in `MAX_PAGE_BYTES`."""
    judge_sample = cache(partial(_judge_sample, source))
    page = render_within_size(partial(_build_page, source, redactor, judge_sample), MAX_PAGE_BYTES)
    return write_output_file(path, page)


def _judge_sample(source: ReportSource, sample_size: int) -> pd.DataFrame:
    oracle = SolverOracle(DEFAULT_NODE_LIMIT, REPORT_FAILURE_LIMIT)
    return judge_moves(source.replays(source.sample_game_ids(sample_size)), oracle)


def _build_page(
    source: ReportSource, redactor: Redactor, judge_sample: Callable[[int], pd.DataFrame], limit_divisor: int
) -> str:
    game_name_count = max(source.standings()["game"].nunique(), 1)
    tables = {"effort": source.effort()}
    replays, better_moves, mistake_ids, error_message = [], {}, [], ""
    # The tables are still shown if a game's code fails, and the replays if only the solver fails.
    try:
        judged_moves = judge_sample(max(1, JUDGED_GAME_COUNT // game_name_count))
        tables |= {"accuracy": compute_accuracy(judged_moves), "mistakes": find_mistakes(judged_moves, 1)}
        better_moves = index_better_moves(judged_moves)
        mistake_ids = tables["mistakes"]["game_id"].tolist()
        tables["mistakes"] = redactor.redact_table(tables["mistakes"])
    except HiddenInformationError:
        pass
    except ArenaError as error:
        error_message = str(error)
    try:
        game_ids = [
            *mistake_ids[: REPLAY_COUNT // 3],
            *source.forfeits()["game_id"].head(REPLAY_COUNT // 3),
            *source.sample_game_ids(REPLAY_COUNT // game_name_count + 1),
        ]
        replays = _encode_replays(source, redactor, game_ids, better_moves, MAX_REPLAY_BYTES // limit_divisor)
    except ArenaError as error:
        error_message = str(error)
    return render_page(
        "report.html",
        **build_overview(source, redactor, limit_divisor, tables),
        replays=replays,
        error_message=remove_directories(error_message),
    )


def _encode_replays(
    source: ReportSource, redactor: Redactor, game_ids: list[int], better_moves: BetterMoves, max_bytes: int
) -> list[CompressedReplay]:
    """Encode the longest prefix of `game_ids` that fits in `max_bytes`, and sort it by id."""
    replays = {replay.game_id: replay for replay in source.replays(set(game_ids))}
    encoded_replays, byte_count = [], 0
    for game_id in dict.fromkeys(game_ids):
        encoded = compress_replay(redactor.redact_replay(replays[game_id]), better_moves.get(game_id, {}))
        byte_count += len(encoded.data) + len(encoded.title)
        if byte_count > max_bytes:
            break
        encoded_replays.append(encoded)
    return sorted(encoded_replays, key=lambda replay: replay.game_id)
