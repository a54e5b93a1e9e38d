"""The Play screen: ``/play`` sets up a game, and ``/play/TOKEN`` plays it."""

import asyncio
import secrets
from http import HTTPStatus
from typing import Annotated

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..core.rules import CHANCE
from ..errors import InputError, check_range
from ..match.replay import Replay
from ..match.seeds import USER_SEED_LIMIT
from ..report.positions import dump_json
from .game_registry import GameRegistry
from .hosted_game import Command, HostedGame, StaleRequestError, StartingPoint
from .replay import resolve_game_id
from .site import Site

COMMAND_WAIT_SECONDS = 0.15
"""A faster reply arrives in the response to its command. After that, the page shows that it is waiting."""
POLL_WAIT_SECONDS = 20.0
LEVELS = [f"level={level}" for level in range(1, 11)]
DEFAULT_GAME, DEFAULT_AGENT = "connect4", "level=3"

type _Index = Annotated[int, msgspec.Meta(ge=0)]


class _Setup(msgspec.Struct, omit_defaults=True):
    """The query of ``/play``, and the body that creates a game. `replay_id` and `ply` replace `game`."""

    game: str = ""
    agent: str = ""
    seat: _Index | None = None
    replay_id: _Index | None = msgspec.field(default=None, name="from")
    ply: _Index = 0


class _CommandRequest(msgspec.Struct):
    revision: int
    command: Command
    action: int = -1


def create_routes(site: Site) -> list[Route]:
    """Create the pages and the API of the Play screen."""
    screen = _PlayScreen(site)
    return [
        Route("/play", screen.render_setup),
        Route("/play/{token}", screen.render_game),
        Route("/api/play", screen.create_game, methods=["POST"]),
        Route("/api/play/{token}", screen.poll_view),
        Route("/api/play/{token}", screen.submit_command, methods=["POST"]),
        Route("/api/play/{token}", screen.delete_game, methods=["DELETE"]),
    ]


class _PlayScreen:
    def __init__(self, site: Site) -> None:
        self._site, self._games = site, GameRegistry[HostedGame]()

    def render_setup(self, request: Request) -> Response:
        try:
            setup = msgspec.convert(dict(request.query_params), _Setup, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"invalid query: {error}") from None
        site, replay, seat = self._site, None, setup.seat
        if setup.replay_id is not None:
            replay, _ = self._read_replay(setup.replay_id, setup.ply)
            if seat is None:
                seat = _find_next_seat(replay, setup.ply)
        return site.render(
            request,
            "play_setup.html",
            title="Play",
            replay=replay,
            ply=setup.ply,
            seat=seat or 0,
            game_names=site.list_game_names(),
            agent_names=list(dict.fromkeys([*site.agents, *LEVELS, *site.list_agent_names()])),
            game=setup.game or next(iter(site.games), DEFAULT_GAME),
            agent=setup.agent or next(iter(site.agents), DEFAULT_AGENT),
        )

    def render_game(self, request: Request) -> Response:
        game = self._get_game(request)
        return self._site.render(request, "play_game.html", title=game.name, game=game)

    async def create_game(self, request: Request) -> Response:
        setup = await _decode_body(request, _Setup)
        token = await run_in_threadpool(self._add_game, setup)
        return JSONResponse({"url": f"/play/{token}"}, HTTPStatus.CREATED)

    async def poll_view(self, request: Request) -> Response:
        timeout = POLL_WAIT_SECONDS if "wait" in request.query_params else 0.0
        return await _wait_for_view(self._get_game(request), timeout)

    async def submit_command(self, request: Request) -> Response:
        game, body = self._get_game(request), await _decode_body(request, _CommandRequest)
        try:
            await run_in_threadpool(game.submit_command, body.revision, body.command, body.action)
        except StaleRequestError as error:
            raise HTTPException(HTTPStatus.CONFLICT, str(error)) from None
        return await _wait_for_view(game, COMMAND_WAIT_SECONDS)

    def delete_game(self, request: Request) -> Response:
        self._games.remove_game(request.path_params["token"])
        return JSONResponse({})

    def _get_game(self, request: Request) -> HostedGame:
        if game := self._games.get_game(request.path_params["token"]):
            return game
        raise HTTPException(HTTPStatus.NOT_FOUND, "this game has ended or expired; start another under Play")

    def _add_game(self, setup: _Setup) -> str:
        agent = self._site.resolve_agent(setup.agent or DEFAULT_AGENT)
        if setup.replay_id is None:
            start = StartingPoint(self._site.resolve_game(setup.game), secrets.randbelow(USER_SEED_LIMIT))
        else:
            _, start = self._read_replay(setup.replay_id, setup.ply)
        game = HostedGame(self._site, start, agent, setup.seat or 0, msgspec.to_builtins(setup))
        return self._games.add_game(game)

    def _read_replay(self, replay_id: int, ply: int) -> tuple[Replay, StartingPoint]:
        if self._site.directory is None:
            raise InputError("there is no replay to play on from, because `arena serve` was given no run")
        results = self._site.snapshots.get_snapshot().results
        game_id = resolve_game_id(self._site, results, replay_id)
        (replay,), run = results.replays([game_id]), results.archive.get_run(game_id)
        check_range("ply", ply, 0, len(replay.moves))
        actions = [move.action for move in replay.moves[:ply]]
        start = StartingPoint(
            run.get_game_descriptor(replay.name), replay.variant_seed, replay.start_position, actions
        )
        return self._site.redactor.redact_replay(replay), start


def _find_next_seat(replay: Replay, ply: int) -> int:
    """The first seat to move from `ply` on, including one that forfeited in the last state, or else 0."""
    game = replay.game
    seats = (game.player(state) for state in replay.states[ply:] if not game.is_over(state))
    return next((seat for seat in seats if seat != CHANCE), 0)


async def _decode_body[Body](request: Request, body_type: type[Body]) -> Body:
    try:
        return msgspec.json.decode(await request.body(), type=body_type)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"invalid request body: {error}") from None


async def _wait_for_view(game: HostedGame, timeout: float) -> Response:
    await asyncio.wait([asyncio.wrap_future(game.task)], timeout=timeout)
    return Response(dump_json(game.view), media_type="application/json")
