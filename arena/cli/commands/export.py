"""``arena export``"""

import sys

import click

from ...utils.text import escape_line
from ..analysis_options import exclude_option
from ..options import quiet_option


@click.command("export", epilog="Example: arena export results/cup -o games.pgn")
@click.argument("directories", nargs=-1, required=True, type=click.Path())
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["pgn", "jsonl"], case_sensitive=False),
    help="PGN is only for chess.  [default: the extension of --out]",
)
@click.option("-o", "--out", type=click.Path(), help="A new file.  [default: standard output]")
@exclude_option
@quiet_option
def command(
    directories: tuple[str, ...],
    output_format: str | None,
    out: str | None,
    exclude: tuple[str, ...],
    progress: bool | None,
) -> None:
    """Write the games of one run, or of several, as PGN or JSON Lines."""
    from ...api import load
    from ...exchange import export_games

    results = load(*directories).exclude(*exclude)
    if out in (None, "-"):
        export_games(results, sys.stdout.buffer, output_format, progress=False)
    else:
        game_count = export_games(results, str(out), output_format, progress=progress)
        click.echo(escape_line(f"Wrote {game_count:,} games to {out}"))
