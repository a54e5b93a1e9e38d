"""Assembles the screens, the static files and the guards into an ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import partial

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ..errors import ArenaError
from . import games, play, replay, standings, tree
from .error_pages import handle_exception
from .guards import RequestGuard
from .site import Site


def create_app(site: Site) -> ASGIApp:
    """Create the application, with the screens that the settings of `site` offer."""

    @asynccontextmanager
    async def close_at_shutdown(app: Starlette) -> AsyncIterator[None]:
        with closing(site.workers):
            yield

    routes: list[BaseRoute] = [
        Mount("/static/shared", StaticFiles(packages=[("arena.report", "static")])),
        Mount("/static", StaticFiles(packages=[("arena.web", "static")])),
    ]
    if site.directory is None:
        routes.append(Route("/", lambda request: RedirectResponse("/play")))
    else:
        routes += [*standings.create_routes(site), *games.create_routes(site), *replay.create_routes(site)]
    if not site.is_public:  # These screens search on request.
        routes += [*play.create_routes(site), *tree.create_routes(site)]
    handlers = dict.fromkeys((HTTPException, ArenaError, Exception), partial(handle_exception, site))
    return RequestGuard(
        Starlette(routes=routes, exception_handlers=handlers, lifespan=close_at_shutdown), site
    )
