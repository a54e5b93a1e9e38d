"""The Standings screen: the report's overview of a run, linked to its games and updated while it grows."""

from functools import partial
from urllib.parse import urlencode

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..report.html import create_environment
from ..report.overview import build_overview, render_within_size
from ..results import Results
from .run_snapshot import RunSnapshot
from .site import Site

MAX_FRAGMENT_BYTES = 3_000_000
_FILTERS_BY_COLUMN = {
    "wins": {"outcome": "win"},
    "draws": {"outcome": "draw"},
    "losses": {"outcome": "loss"},
    "forfeits": {"forfeit": "1"},
}


class StandingsScreen:
    """Serves ``/``, and the version token that its script polls."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._template = create_environment("arena.web").get_template("standings_fragment.html")

    def show_standings(self, request: Request) -> Response:
        """Render the page around the fragment that the latest snapshot has cached."""
        return self._site.snapshots.read(partial(self._render_page, request))

    def get_version(self, request: Request) -> Response:
        """Return the version of the latest snapshot, as JSON."""
        return JSONResponse({"version": self._site.snapshots.get_snapshot().version})

    def _render_page(self, request: Request, snapshot: RunSnapshot) -> Response:
        fragment = snapshot.derive(self._render_fragment)
        return self._site.render(
            request, "standings.html", title="Standings", fragment=fragment, version=snapshot.version
        )

    def _render_fragment(self, results: Results) -> Markup:
        manifest = results.settings
        variables = {
            "format_games_url": _format_games_url,
            "is_ladder": manifest.ladder is not None,
            "scheduled_count": None if manifest.imported else manifest.create_schedule().game_count,
        }

        def render(limit_divisor: int) -> str:
            overview = build_overview(results, self._site.redactor, limit_divisor, move_tables={})
            return self._template.render(overview | variables)

        return Markup(render_within_size(render, MAX_FRAGMENT_BYTES))


def create_routes(site: Site) -> list[Route]:
    """Create the routes of the Standings screen."""
    screen = StandingsScreen(site)
    return [Route("/", screen.show_standings), Route("/api/standings/version", screen.get_version)]


def _format_games_url(agent: str, *, game: str = "", opponent: str = "", column: str = "") -> str:
    """The URL of the games behind a cell."""
    fields = {"game": game, "agent": agent, "opponent": opponent} | _FILTERS_BY_COLUMN.get(column, {})
    return f"/games?{urlencode({name: value for name, value in fields.items() if value}, errors='replace')}"
