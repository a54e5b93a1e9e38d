"""``arena duel``"""

from typing import Any

import click

from .. import options
from ..output import print_summary


@click.command("duel", epilog="Example: arena duel new_bot.py old_bot.py -g connect4 --opening 4")
@click.argument("first", shell_complete=options.complete_agent)
@click.argument("second", shell_complete=options.complete_agent)
@click.option(
    "-g", "--game", required=True, metavar="SPEC", shell_complete=options.complete_game, help="The game."
)
@click.option("--elo0", type=float, default=0, help="The Elo difference under the null hypothesis (no gain).")
@click.option("--elo1", type=float, default=20, help="The Elo difference under the alternative hypothesis.")
@click.option("--alpha", type=float, default=0.05, help="The false positive rate at a difference of elo0.")
@click.option("--beta", type=float, default=0.05, help="The false negative rate at a difference of elo1.")
@click.option("-r", "--rounds", type=int, default=10_000, help="The maximum number of game pairs.")
@options.opening_options
@options.adjudication_options
@options.seed_option
@options.move_time_option
@options.out_option
@options.sandbox_options
@options.workers_option
@options.scheduler_option
@options.quiet_option
def command(**settings: Any) -> None:
    """Test whether FIRST is better than SECOND, stopping as soon as the SPRT decides."""
    from ...experiments.sprt_match import duel

    print_summary(duel(**settings).results)
