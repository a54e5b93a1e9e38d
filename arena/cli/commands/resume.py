"""``arena resume``"""

from typing import Any

import click

from ..options import complete_agent, quiet_option, scheduler_option, workers_option
from ..output import print_summary


@click.command("resume", epilog="Example: arena resume results/cup --rounds 100 --add late.py")
@click.argument("directory", type=click.Path())
@click.option("-r", "--rounds", type=int, help="A new, larger total of rounds.")
@click.option(
    "--add", multiple=True, metavar="AGENT", shell_complete=complete_agent, help="An agent to add to the run."
)
@click.option(
    "--replace",
    nargs=2,
    multiple=True,
    metavar="NAME AGENT",
    help="Replace an entrant, and play only the games that this changes.",
)
@click.option(
    "--remove", multiple=True, metavar="NAME", help="Remove an entrant. Its games are kept in superseded/."
)
@workers_option
@scheduler_option
@quiet_option
def command(directory: str, replace: tuple[tuple[str, str], ...], **settings: Any) -> None:
    """Finish an interrupted run, or extend a run or change its field."""
    from ...api import resume

    if len(dict(replace)) < len(replace):
        raise click.UsageError("--replace names an entrant twice")
    print_summary(resume(directory, replace=dict(replace), **settings))
