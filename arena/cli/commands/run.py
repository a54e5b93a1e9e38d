"""``arena run``"""

from typing import Any

import click

from .. import options
from ..output import print_summary


@click.command(
    "run", epilog="Example: arena run -g tictactoe -g nim:heap=11 random minimax my_bot.py --rounds 50"
)
@click.argument("agents", nargs=-1, shell_complete=options.complete_agent)
@options.games_option("A game; repeat for more.  [default: nim, tictactoe, chase]")
@click.option(
    "-r",
    "--rounds",
    type=int,
    help="Games per pairing and seat order.  [default: 10, or one for each of --openings]",
)
@options.seed_option
@options.out_option
@options.config_option
@click.option(
    "--format",
    metavar="NAME",
    help="round-robin, gauntlet (the first agent against the rest), swiss or knockout.",
)
@click.option("--seeding", type=click.Path(), metavar="RUN", help="Seed a knockout by this run's standings.")
@click.option(
    "--baseline",
    "baselines",
    multiple=True,
    metavar="AGENT",
    shell_complete=options.complete_agent,
    help="Entrants meet this agent and not each other; repeat for more.",
)
@click.option("--seat", type=int, help="Entrants play only this seat, from 0, against the baselines.")
@options.submission_options
@options.opening_options
@options.adjudication_options
@options.limit_options
@click.option("--keep-state", multiple=True, metavar="NAME", help="Keep this agent's state between games.")
@options.sandbox_options
@options.workers_option
@options.scheduler_option
@options.quiet_option
def command(**settings: Any) -> None:
    """Play a tournament and print the standings.

    Each of AGENTS is a spec such as alphabeta:depth=6, a Python file, a notebook, or a directory or
    zip file of submissions.
    With none, random, minimax, alphabeta and expectimax play.
    """
    from ...api import run

    print_summary(run(**{name: value for name, value in settings.items() if value != ()}))
