"""The Replay screen: one game's page, and its mistakes, which arrive later."""

import threading
from collections.abc import Hashable, Iterator, Sized
from contextlib import contextmanager
from functools import lru_cache, partial
from http import HTTPStatus
from pathlib import Path
from typing import cast

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..errors import RunReplacedError, make_unknown_name_error
from ..match.replay import Replay
from ..report.positions import JsonObject, dump_json
from ..report.redaction import MAX_GAME_ID
from ..report.replays import encode_mistakes, encode_replay
from ..results import Results
from ..tournament.log_reader import LogReader
from ..utils.tracebacks import format_error
from .game_index import get_revision_key
from .mistake_judge import SOLVER_AFFINITY, find_mistakes, is_judgeable
from .replay_logs import read_replay_logs
from .run_snapshot import RunSnapshot
from .site import Site
from .workers import WorkerPoolBusyError

CACHED_JUDGEMENT_COUNT = 1024
MAX_CONCURRENT_READS = 2
"""Each read holds a whole row group or part in memory."""


class ReplayScreen:
    """Serves ``/games/ID`` and ``/api/games/ID/mistakes``."""

    def __init__(self, site: Site) -> None:
        self._site, self._solver_lock = site, threading.Lock()
        self._read_semaphore = threading.Semaphore(MAX_CONCURRENT_READS)
        self._get_better_moves = lru_cache(CACHED_JUDGEMENT_COUNT)(self._find_better_moves)

    def show_replay(self, request: Request) -> Response:
        """Render the page with its frames. The query's `seat` selects that seat's view of a hidden game."""
        return self._site.snapshots.read(partial(self._render_page, request))

    def list_mistakes(self, request: Request) -> Response:
        """Respond with the viewer's mistakes, or with status 202 if the solver is busy with another game."""
        try:
            mistakes = self._site.snapshots.read(partial(self._encode_mistakes, request))
        except WorkerPoolBusyError:
            return Response(status_code=HTTPStatus.ACCEPTED)
        return Response(dump_json(mistakes), media_type="application/json")

    def _render_page(self, request: Request, snapshot: RunSnapshot) -> Response:
        site, replay = self._site, self._read_replay(request, snapshot)
        seat = _parse_seat(request.query_params.get("seat", ""), replay)
        visible_seats = replay.seats if seat is None else [replay.seats[seat]]
        public_replay = site.redactor.redact_replay(replay)
        logged_agents = [] if site.is_redacted else [row["agent"] for row in visible_seats]
        logs = read_replay_logs(
            snapshot.derive(_create_log_reader), replay.game_id, logged_agents, len(replay.moves)
        )
        with self._report_game_failure(public_replay.game_id):
            encoded_replay = encode_replay(public_replay, seat=seat, logs_by_ply=logs.text_by_ply)
            is_terminal = replay.game.is_over(replay.states[-1])
            replay_json = dump_json(encoded_replay)
        # A seat's view omits the plies that it never noticed, so its frame indices may not be plies.
        has_every_ply = len(cast("Sized", encoded_replay["frames"])) == len(replay.states)
        is_result_only = snapshot.results.settings.imported is not None and not replay.moves
        return site.render(
            request,
            "replay.html",
            title=f"Game {public_replay.game_id}",
            replay=public_replay,
            seat=seat,
            is_result_only=is_result_only,
            is_terminal=is_terminal,
            is_judgeable=is_judgeable(replay),
            can_play_on=has_every_ply and not site.is_public,
            encoded_replay=replay_json,
            logs=logs,
            errors={row["agent"]: self._redact_error(row["error"]) for row in visible_seats if row["error"]},
        )

    def _encode_mistakes(self, request: Request, snapshot: RunSnapshot) -> list[JsonObject]:
        replay, archive = self._read_replay(request, snapshot), snapshot.results.archive
        if not is_judgeable(replay):
            return []
        directory, revision_key = archive.runs[0].directory, get_revision_key(archive)
        return encode_mistakes(replay, self._get_better_moves(directory, revision_key, replay.game_id))

    def _find_better_moves(self, directory: Path, _revision_key: Hashable, game_id: int) -> dict[int, str]:
        """Replays share one worker, so that opening many of them leaves the pool to other screens."""
        if not self._solver_lock.acquire(blocking=False):
            raise WorkerPoolBusyError("the solver is judging another replay")
        try:
            mistakes = self._site.workers.call(
                find_mistakes, directory, [game_id], 0.0, affinity=SOLVER_AFFINITY
            )
        finally:
            self._solver_lock.release()
        return {mistake.ply: mistake.better_move for mistake in mistakes[game_id]}

    def _read_replay(self, request: Request, snapshot: RunSnapshot) -> Replay:
        public_id, archive = request.path_params["public_id"], snapshot.results.archive
        game_id = resolve_game_id(self._site, snapshot.results, public_id)
        with self._report_game_failure(public_id):
            with self._read_semaphore:
                [stored_game] = archive.read_games([game_id])
            return stored_game.create_replay()

    @contextmanager
    def _report_game_failure(self, public_id: int) -> Iterator[None]:
        try:
            yield
        except RunReplacedError:
            raise
        except Exception as error:  # A user's game may raise anything.
            message = f"game {public_id} cannot be replayed: {self._redact_error(format_error(error))}"
            raise HTTPException(HTTPStatus.UNPROCESSABLE_CONTENT, message) from None

    def _redact_error(self, details: str) -> str:
        return self._site.redactor.redact_failure(details) if self._site.is_redacted else details


def create_routes(site: Site) -> list[Route]:
    """Create the routes of a replay."""
    screen = ReplayScreen(site)
    return [
        Route("/games/{public_id:int}", screen.show_replay),
        Route("/api/games/{public_id:int}/mistakes", screen.list_mistakes),
    ]


def resolve_game_id(site: Site, results: Results, public_id: int) -> int:
    """Return the stored id of the game that a URL calls `public_id`.

    Raises:
        HTTPException: `results` has no such game.
    """
    game_id = site.redactor.get_stored_id(public_id) if public_id <= MAX_GAME_ID else public_id
    if game_id >= results.archive.game_count:
        raise HTTPException(HTTPStatus.NOT_FOUND, f"this run has no game {public_id}")
    return game_id


def _create_log_reader(results: Results) -> LogReader:
    return LogReader(results.archive)


def _parse_seat(text: str, replay: Replay) -> int | None:
    """None denotes the view of everything, which is each seat's view in a game without hidden information."""
    seats = [str(seat) for seat in range(len(replay.seats))]
    if text and text not in seats:
        raise make_unknown_name_error("seat", text, seats)
    return int(text) if text and replay.game.hides_information else None
