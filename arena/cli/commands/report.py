"""``arena report``"""

import click

from ...utils.text import escape_line
from ..analysis_options import config_option, exclude_option


@click.command("report", epilog="Example: arena report class --per-agent feedback --anonymise")
@click.argument("directories", nargs=-1, required=True, type=click.Path())
@click.option(
    "-o",
    "--out",
    type=click.Path(),
    help="The HTML file to write.  [default: report.html in the first directory]",
)
@click.option(
    "--per-agent",
    type=click.Path(),
    metavar="DIRECTORY",
    help="Also write each student's feedback page here.",
)
@click.option("--anonymise", is_flag=True, help="Show a random pseudonym for each student.")
@click.option(
    "--key",
    type=click.Path(),
    help="The CSV file of names and pseudonyms.  [default: private-key.csv in the first directory]",
)
@exclude_option
@config_option
def command(
    directories: tuple[str, ...],
    out: str | None,
    per_agent: str | None,
    anonymise: bool,
    key: str | None,
    exclude: tuple[str, ...],
) -> None:
    """Write one HTML page about one or more runs, with plots and replays. It needs no network."""
    from ...api import load
    from ...report.pseudonyms import KEY_FILE

    results = load(*directories).exclude(*exclude)
    path = results.report(out, per_agent=per_agent, anonymise=anonymise, key=key)
    click.echo(escape_line(f"Wrote {path}"))
    if per_agent:
        click.echo(escape_line(f"Wrote a page for each student in {per_agent}"))
    if anonymise:
        click.echo(escape_line(f"The names are in {key or results.directory / KEY_FILE}; keep it private"))
