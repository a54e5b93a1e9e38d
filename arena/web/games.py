"""The Games screen: every game of a run, filtered and paged."""

from collections.abc import Collection
from functools import lru_cache, partial
from math import ceil
from textwrap import shorten
from typing import NamedTuple
from urllib.parse import urlencode

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..errors import InputError, make_unknown_name_error
from ..results import Results
from ..storage.schema import OUTCOMES
from ..tournament.archive import OPPONENT_SEPARATOR
from .game_index import GameFilter, GameIndex, GameIndexCache, GameSummary, get_revision_key
from .mistake_judge import JudgingProgress, MistakeJudge
from .run_snapshot import RunSnapshot
from .site import Site

PAGE_SIZE = 50
MAX_SUGGESTED_AGENTS = 5000
MAX_ERROR_LENGTH = 300
"""The error for an unknown name lists every agent."""
_FLAG_VALUES = {"": False, "0": False, "false": False, "1": True, "true": True}


class RunNames(NamedTuple):
    """Sorted, because the order of entry would identify pseudonyms."""

    games: list[str]
    agents: list[str]


class GamePage(NamedTuple):
    games: list[GameSummary]
    match_count: int
    number: int
    page_count: int
    progress: JudgingProgress | None


class GamesScreen:
    """Serves ``/games``."""

    def __init__(self, site: Site) -> None:
        self._site, self._snapshots, self._indexes = site, site.snapshots, GameIndexCache(site.redactor)
        self._get_judge = lru_cache(1)(lambda directory, _revision_key: MistakeJudge(directory, site.workers))

    def show_games(self, request: Request) -> Response:
        """Render the filter form, with the requested page or the reason why the filter is invalid."""
        return self._snapshots.read(partial(self._render_page, request))

    def _render_page(self, request: Request, snapshot: RunSnapshot) -> Response:
        index, names = snapshot.derive(self._indexes.get_index), snapshot.derive(_list_names)
        render = partial(
            self._site.render,
            request,
            "games.html",
            title="Games",
            names=names._replace(agents=names.agents[:MAX_SUGGESTED_AGENTS]),
            outcomes=OUTCOMES,
        )
        try:
            conditions = _parse_filter(request.query_params, names)
            number = _parse_page_number(request.query_params.get("page") or "1")
        except InputError as error:
            return render(
                status_code=400, error=shorten(str(error), MAX_ERROR_LENGTH), conditions=request.query_params
            )
        page = self._select_page(snapshot.results, index, conditions, number)
        return render(error="", conditions=conditions, page=page, format_url=partial(_format_url, conditions))

    def _select_page(
        self, results: Results, index: GameIndex, conditions: GameFilter, number: int
    ) -> GamePage:
        rows, progress = index.select_rows(conditions), None
        if conditions.mistake:
            judge = self._get_judge(results.archive.runs[0].directory, get_revision_key(results.archive))
            rows, progress = judge.select_rows(index, rows)
        rows = index.drop_duplicate_games(rows)
        page_count = max(ceil(len(rows) / PAGE_SIZE), 1)
        number = min(number, page_count)
        page_rows = index.select_page(rows, (number - 1) * PAGE_SIZE, number * PAGE_SIZE)
        return GamePage(list(map(index.summarize_game, page_rows)), len(rows), number, page_count, progress)


def create_routes(site: Site) -> list[Route]:
    """Create the route of the list of games."""
    return [Route("/games", GamesScreen(site).show_games)]


def _list_names(results: Results) -> RunNames:
    run = results.archive.runs[0]
    groups = run.manifest.games, run.manifest.agents
    return RunNames(*(sorted(run.get_name(each.name) for each in group) for group in groups))


def _parse_filter(query: QueryParams, names: RunNames) -> GameFilter:
    return GameFilter(
        _parse_choice(query, "game", names.games),
        _parse_choice(query, "agent", names.agents),
        _parse_opponent(query, names.agents),
        _parse_choice(query, "outcome", OUTCOMES),
        *(_FLAG_VALUES[_parse_choice(query, name, _FLAG_VALUES)] for name in ("forfeit", "mistake")),
    )


def _parse_opponent(query: QueryParams, agent_names: Collection[str]) -> str:
    """A crosstable's column joins several names in a game of three or more seats."""
    text = query.get("opponent", "")
    is_known = all(name in agent_names for name in text.split(OPPONENT_SEPARATOR))
    return text if is_known else _parse_choice(query, "opponent", agent_names)


def _parse_choice(query: QueryParams, name: str, choices: Collection[str]) -> str:
    """A phone's keyboard may append a space to a typed name."""
    text = query.get(name, "")
    for candidate in (text, text.strip()):
        if not candidate or candidate in choices:
            return candidate
    raise make_unknown_name_error(name, text, filter(None, choices))


def _parse_page_number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 19 and int(text) > 0):
        raise InputError(f"page must be a positive integer, not {text!r}")
    return int(text)


def _format_url(conditions: GameFilter, page_number: int) -> str:
    fields = {name: 1 if value is True else value for name, value in conditions._asdict().items() if value}
    return f"/games?{urlencode(fields | {'page': page_number})}"
