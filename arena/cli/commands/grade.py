"""``arena grade``"""

from pathlib import Path

import click

from ...errors import InputError
from ...utils.text import escape_line
from ..analysis_options import config_option, exclude_option


@click.command("grade", epilog="Example: arena grade class --require random 0.9 --require level=3 0.5")
@click.argument("directories", nargs=-1, required=True, type=click.Path())
@click.option(
    "--require",
    type=(str, float),
    multiple=True,
    metavar="BASELINE SCORE",
    help="The lowest passing score against this baseline; repeat for more.",
)
@click.option(
    "--metric",
    metavar="NAME",
    help="score_rate, win_rate or mean_score.  [default: mean_score if ranked by score, else score_rate]",
)
@click.option(
    "-o",
    "--out",
    type=click.Path(),
    help="The CSV file to write.  [default: grades.csv in the first directory]",
)
@exclude_option
@config_option
def command(
    directories: tuple[str, ...],
    require: tuple[tuple[str, float], ...],
    metric: str | None,
    out: str | None,
    exclude: tuple[str, ...],
) -> None:
    """Write a row for each student, with the score against each baseline and a verdict."""
    from ...api import load
    from ...report.output_file import write_output_file
    from ...report.tables import format_grade_sheet, format_text

    if len(dict(require)) < len(require):
        raise InputError("--require names the same baseline twice")
    results = load(*directories).exclude(*exclude)
    if not results.complete:
        click.echo("This run is unfinished.", err=True)
    grades = results.grades(dict(require), metric)
    path = write_output_file(Path(out or results.directory / "grades.csv"), format_grade_sheet(grades))
    click.echo(format_text(grades[["agent", "passed", "uncertain", "reason"]]))
    click.echo(f"\n{grades['passed'].sum()} of {len(grades)} passed.")
    if uncertain_count := grades["uncertain"].sum():
        click.echo(f"More games could overturn {uncertain_count} of the verdicts.")
    click.echo(f"Wrote {escape_line(str(path))}")
