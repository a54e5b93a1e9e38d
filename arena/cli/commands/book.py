"""``arena book``"""

import click

from ...errors import InputError
from ...loading.factory import make_game
from ...utils.text import escape_line
from ..options import complete_agent, complete_game, quiet_option


@click.command(
    "book",
    epilog="Example: arena book connect4 results/cup -o opening.json; then play mcts:book=opening.json",
)
@click.argument("game_spec", metavar="GAME", shell_complete=complete_game)
@click.argument("runs", nargs=-1, type=click.Path())
@click.option("-o", "--out", type=click.Path(), default="book.json", help="A new file for the book.")
@click.option(
    "--closing",
    is_flag=True,
    help="Build an endgame book: solve the runs' endgames or, with no runs, the whole game.",
)
@click.option("--plies", type=int, help="The length of an opening.  [default: 8 from runs, 3 from search]")
@click.option(
    "--agent",
    default="alphabeta:depth=10",
    metavar="SPEC",
    shell_complete=complete_agent,
    help="The search agent, used if there are no runs.",
)
@quiet_option
def command(
    game_spec: str,
    runs: tuple[str, ...],
    out: str,
    closing: bool,
    plies: int | None,
    agent: str,
    progress: bool | None,
) -> None:
    """Build an opening book from stored RUNS or from deep search, or an endgame book from the solver."""
    from ...api import load
    from ...artifacts.header import validate_output_path, write_artifact
    from ...learning import build_book_from_runs, build_book_from_search, build_book_from_solver

    validate_output_path(out)
    game, results = make_game(game_spec), load(*runs) if runs else None
    plies_option = {} if plies is None else {"plies": plies}
    if closing:
        book = build_book_from_solver(game, results, progress=progress)
    elif results:
        book = build_book_from_runs(game, results, **plies_option)
    else:
        book = build_book_from_search(game, agent, progress=progress, **plies_option)
    if not book.entries:
        raise InputError("no position was played often enough, or could be solved; play more games")
    write_artifact(book, out)
    option = f"{'closing_book' if closing else 'book'}={out}"
    click.echo(
        escape_line(f"Wrote {len(book.entries):,} positions to {out}; pass it to a search agent as {option}")
    )
