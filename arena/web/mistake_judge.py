"""Finds the mistakes in a run's games on demand, with the solver in a worker process."""

import threading
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..analysis.mistakes import index_better_moves, judge_moves
from ..analysis.solver_oracle import DEFAULT_NODE_LIMIT, SolverOracle
from ..errors import ArenaError, RunReplacedError
from ..match.replay import Replay
from ..tournament.archive import Archive
from .game_index import GameIndex, RowIndices
from .workers import WorkerPool, WorkerPoolBusyError

MAX_STEP_GAMES = 500
STEP_SECONDS = 3.0
"""A step starts no further game once it has spent this long on the games after its first."""
UNJUDGED = -1
SOLVER_AFFINITY = "solver"


class Mistake(NamedTuple):
    ply: int
    seat: int
    better_move: str


class JudgingProgress(NamedTuple):
    """Counts of the games that match a filter, and the reason for each game name that cannot be judged."""

    judged_count: int
    pending_count: int
    failures: dict[str, str]


def is_judgeable(replay: Replay) -> bool:
    """Whether the solver applies to the game of `replay`."""
    return replay.game.seats == 2 and replay.game.zero_sum and not replay.game.hides_information


def find_mistakes(directory: Path, game_ids: list[int], time_limit: float) -> dict[int, list[Mistake]]:
    """Judge the longest prefix of `game_ids` that fits in `time_limit` seconds. It runs in a worker.

    Raises:
        ArenaError: The solver does not apply to a game, or a game cannot be replayed.
    """
    games = {game.seats[0]["game_id"]: game for game in Archive([directory]).read_games(game_ids)}
    oracle, mistakes, deadline = SolverOracle(DEFAULT_NODE_LIMIT), {}, None
    for game_id in game_ids:
        if not is_judgeable(replay := games[game_id].create_replay()):
            raise ArenaError("the solver needs two seats, a zero sum and no hidden information")
        better_moves = index_better_moves(judge_moves([replay], oracle)).get(game_id, {})
        mistakes[game_id] = [Mistake(ply, replay.moves[ply].seat, name) for ply, name in better_moves.items()]
        deadline = deadline or time.monotonic() + time_limit
        if time.monotonic() >= deadline:
            break
    return mistakes


class MistakeJudge:
    """The verdicts on the games of one revision of a run. It is thread-safe."""

    def __init__(self, directory: Path, workers: WorkerPool) -> None:
        self._directory, self._workers = directory, workers
        self._seat_masks: NDArray[np.int8] = np.empty(0, np.int8)
        """For each game id, a bit for each seat that made a mistake, or `UNJUDGED`."""
        self._masks_lock, self._step_lock = threading.Lock(), threading.Lock()
        self._failures: dict[str, str] = {}

    def select_rows(self, index: GameIndex, rows: RowIndices) -> tuple[RowIndices, JudgingProgress]:
        """Keep the `rows` whose seat is known to have made a mistake, and start judging the next games."""
        game_ids, game_codes = index.columns["game_id"][rows], index.columns["game"][rows]
        failures = self._failures
        with self._masks_lock:
            if index.game_count > len(self._seat_masks):
                self._seat_masks = np.pad(self._seat_masks, (0, index.game_count), constant_values=UNJUDGED)
            masks = self._seat_masks[game_ids]
        is_judged = masks != UNJUDGED
        is_skipped = np.isin(game_codes, [index.get_code(name) for name in failures], kind="sort")
        pending_rows = index.drop_duplicate_games(rows[~is_judged & ~is_skipped])
        self._start_step(index, index.select_page(pending_rows, 0, MAX_STEP_GAMES))
        progress = JudgingProgress(
            len(index.drop_duplicate_games(rows[is_judged])),
            len(pending_rows),
            {name: reason for name, reason in failures.items() if index.get_code(name) in game_codes},
        )
        has_mistake = masks[is_judged] >> index.columns["seat"][rows[is_judged]] & 1
        return rows[is_judged][has_mistake == 1], progress

    def _start_step(self, index: GameIndex, rows: RowIndices) -> None:
        """A step has one game name, to which a failure is attributed. At most one step runs at a time."""
        if len(rows) and self._step_lock.acquire(blocking=False):
            rows = rows[index.columns["game"][rows] == index.columns["game"][rows[0]]]
            arguments = index.get_string("game", rows[0]), index.columns["game_id"][rows].tolist()
            threading.Thread(target=self._run_step, args=arguments, daemon=True).start()

    def _run_step(self, game_name: str, game_ids: list[int]) -> None:
        try:
            self._judge_games(game_ids)
        except WorkerPoolBusyError, RunReplacedError:
            pass  # The next request starts the step again.
        except ArenaError as error:
            self._failures = self._failures | {game_name: str(error)}
        finally:
            self._step_lock.release()

    def _judge_games(self, game_ids: list[int]) -> None:
        judged = self._workers.call(
            find_mistakes, self._directory, game_ids, STEP_SECONDS, affinity=SOLVER_AFFINITY
        )
        with self._masks_lock:
            for game_id, mistakes in judged.items():
                self._seat_masks[game_id] = sum({1 << mistake.seat for mistake in mistakes})
