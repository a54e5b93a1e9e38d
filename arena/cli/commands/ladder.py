"""``arena ladder``"""

from typing import Any

import click

from .. import options
from ..output import print_summary


@click.command("ladder", epilog="Example: arena ladder -g connect4 submissions --out term")
@click.argument("agents", nargs=-1, shell_complete=options.complete_agent)
@options.games_option("A game of two seats; repeat for more.")
@click.option("-o", "--out", type=click.Path(), help="The ladder's directory, new or to be continued.")
@click.option("--until-settled", is_flag=True, default=None, help="Exit once the ratings are settled.")
@click.option(
    "--precision", type=float, metavar="ELO", help="The 95% margin that settles a lead.  [default: 50]"
)
@click.option(
    "--stable-time",
    type=float,
    metavar="SECONDS",
    help="How long a file must be unchanged before it is entered.  [default: 2]",
)
@options.seed_option
@options.config_option
@options.submission_options
@options.opening_options
@options.adjudication_options
@options.limit_options
@options.sandbox_options
@options.workers_option
@options.scheduler_option
@options.quiet_option
def command(**settings: Any) -> None:
    """Keep a ranking of submissions as they change.

    AGENTS are as for `arena run`. A new or changed submission enters as a new version. The ladder idles
    while the ratings are settled, and the same command continues it after any interruption.
    """
    from ...experiments.ladder import run_ladder

    print_summary(run_ladder(**{name: value for name, value in settings.items() if value != ()}))
