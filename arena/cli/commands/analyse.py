"""``arena analyse``"""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from ...errors import InputError, make_unknown_name_error
from ...utils.text import escape_line
from ..analysis_options import config_option, exclude_option

if TYPE_CHECKING:
    import pandas as pd

    from ...results import Results


def _stack_crosstables(results: Results) -> pd.DataFrame:
    import pandas as pd

    tables = {game: results.crosstable(game) for game in results.standings()["game"].unique()}
    stacked = pd.concat(tables, names=["game", "agent"]) if tables else pd.DataFrame()
    return stacked.reset_index(allow_duplicates=True)


TABLES: dict[str, Callable[[Results], pd.DataFrame]] = {
    "standings": lambda results: results.standings(),
    "overall": lambda results: results.standings(by_game=False),
    "crosstable": _stack_crosstables,
    "opponents": lambda results: results.win_rates("opponent"),
    "seats": lambda results: results.win_rates("seat"),
    "ratings": lambda results: results.ratings(),
    "roles": lambda results: results.ratings(by_seat=True),
    "superiority": lambda results: results.superiority(),
    "cycles": lambda results: results.cycles(),
    "effort": lambda results: results.effort(),
    "plies": lambda results: results.effort("ply"),
    "depths": lambda results: results.effort("depth"),
    "cost": lambda results: results.cost(),
    "accuracy": lambda results: results.accuracy(),
    "mistakes": lambda results: results.mistakes(),
    "exploitability": lambda results: results.exploitability(),
    "forfeits": lambda results: results.forfeits(),
    "similarity": lambda results: results.similarity(),
}
DEFAULT_TABLES = ("standings", "crosstable", "ratings", "cycles", "forfeits")


@click.command("analyse", epilog="Example: arena analyse results/cup -t ratings -t mistakes")
@click.argument("directories", nargs=-1, required=True, type=click.Path())
@click.option(
    "-t",
    "--table",
    "table_names",
    multiple=True,
    metavar="NAME",
    shell_complete=lambda _, __, prefix: [name for name in TABLES if name.startswith(prefix)],
    help=f"Any of {', '.join(TABLES)}.",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "csv", "json"]),
    default="text",
    help="CSV holds one table; JSON is an object of tables by name.",
)
@exclude_option
@config_option
def command(
    directories: tuple[str, ...], table_names: tuple[str, ...], output_format: str, exclude: tuple[str, ...]
) -> None:
    """Print analyses of one run, or of several combined."""
    from ...analysis.columns import convert_to_frame
    from ...analysis.similarity import SIMILARITY_NOTICE
    from ...api import load
    from ...report.tables import format_csv, format_text, summarize_standings

    for name in table_names:
        if name not in TABLES:
            raise make_unknown_name_error("table", name, TABLES)
    if output_format == "csv" and len(table_names) > 1:
        raise InputError("CSV holds one table; name one, or use JSON")
    results = load(*directories).exclude(*exclude)
    if not results.complete:
        click.echo("This run is unfinished.", err=True)
    tables = {
        name: TABLES[name](results)
        for name in table_names or (DEFAULT_TABLES[:1] if output_format == "csv" else DEFAULT_TABLES)
    }
    if "similarity" in tables:
        click.echo(SIMILARITY_NOTICE, err=output_format != "text")
    if output_format == "json":
        records = {
            name: json.loads(table.to_json(orient="records", double_precision=15))
            for name, table in tables.items()
        }
        click.echo(json.dumps(records, indent=1))
    elif output_format == "csv":
        click.echo(format_csv(*tables.values()), nl=False)
    else:
        if not table_names:
            summary = summarize_standings(results.standings_columns, bool(results.baselines))
            tables["standings"] = convert_to_frame(summary).join(tables["standings"]["distinct_games"])
        for name, table in tables.items():
            if len(table) or table_names:
                click.secho(escape_line(name.title()), bold=True)
                click.echo(format_text(table, as_percentages=name == "crosstable") + "\n")
