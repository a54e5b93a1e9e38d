"""``arena import``"""

import click

from ...loading.text_files import DEFAULT_ENCODING
from ...utils.text import escape_line
from ..options import complete_game, quiet_option

MAX_PRINTED_PLAYERS = 30


@click.command("import", epilog="Example: arena import games.pgn --out results/club")
@click.argument("files", nargs=-1, required=True, type=click.Path())
@click.option("-o", "--out", type=click.Path(), help="A new directory.  [default: results/DATE_TIME]")
@click.option(
    "-g",
    "--game",
    metavar="NAME",
    shell_complete=complete_game,
    help="The game, which Arena need not have.  [default: chess for PGN, imported for CSV]",
)
@click.option("--encoding", default=DEFAULT_ENCODING, help="The files' text encoding.")
@quiet_option
def command(
    files: tuple[str, ...], out: str | None, game: str | None, encoding: str, progress: bool | None
) -> None:
    """Store the games of PGN files, or the results in CSV files, as a run."""
    from ...analysis.columns import convert_to_columns
    from ...exchange import import_games
    from ...report.tables import format_text, summarize_standings

    results = import_games(files, out, game=game, encoding=encoding, progress=progress)
    standings = results.standings()
    summary = summarize_standings(
        convert_to_columns(standings.head(MAX_PRINTED_PLAYERS)), has_baselines=False
    )
    del summary["nodes_per_move"]
    click.echo(format_text(summary) + "\n")
    counts = f"Imported games: {results.archive.game_count:,}; players: {len(standings):,}"
    if len(standings) > MAX_PRINTED_PLAYERS:
        counts += ", all listed in standings.csv"
    for line in [counts, *results.notices, f"Results are in {results.directory}"]:
        click.echo(escape_line(line))
