"""The search tree screen, which steps through minimax or alpha-beta on a position."""

from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..core.search_tree import TREE_ALGORITHMS
from ..errors import InputError, check_range, make_unknown_name_error
from .site import Site
from .tree_trace import MAX_SCREEN_NODES, TreeTrace, trace_tree

MAX_DEPTH = 20
TIMEOUT_SECONDS = 30.0


class TreeForm(NamedTuple):
    """The form's fields as entered, which are also the URL's parameters. A blank one has its default."""

    game: str = "tictactoe"
    options: str = ""
    position: str = ""
    depth: str = "2"
    algorithm: str = TREE_ALGORITHMS[0]


def create_routes(site: Site) -> list[Route]:
    """Create the route of ``/tree``."""
    return [Route("/tree", partial(_show_tree, site))]


def _show_tree(site: Site, request: Request) -> Response:
    fields = {name: request.query_params.get(name, "").strip() for name in TreeForm._fields}
    form = TreeForm(**{name: text for name, text in fields.items() if text})
    render_page = partial(
        site.render,
        request,
        "tree.html",
        form=form,
        algorithms=TREE_ALGORITHMS,
        max_depth=MAX_DEPTH,
        max_nodes=MAX_SCREEN_NODES,
    )
    try:
        trace = _run_trace(site, form)
    except InputError as error:
        return render_page(status_code=HTTPStatus.BAD_REQUEST, trace=None, error=str(error))
    return render_page(trace=trace)


def _run_trace(site: Site, form: TreeForm) -> TreeTrace:
    if form.algorithm not in TREE_ALGORITHMS:
        raise make_unknown_name_error("algorithm", form.algorithm, TREE_ALGORITHMS)
    try:
        depth = int(form.depth)
    except ValueError:
        raise InputError(f"depth must be an integer, not {form.depth!r}") from None
    check_range("depth", depth, 1, MAX_DEPTH)
    if form.options and form.game in site.games:
        raise InputError(f"the options of {form.game} are set on the command line; leave options blank")
    separator = "," if ":" in form.game else ":"
    descriptor = site.resolve_game(separator.join(filter(None, [form.game, form.options])))
    return site.workers.call(
        trace_tree,
        descriptor,
        form.position,
        form.algorithm,
        depth,
        timeout=TIMEOUT_SECONDS,
        affinity=trace_tree,
    )
