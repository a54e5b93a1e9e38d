"""``arena tune``"""

from typing import Any

import click

from ...utils.text import escape_line
from ..options import complete_agent, complete_game, quiet_option, workers_option


@click.command(
    "tune", epilog="Example: arena tune connect4 -o mine.json; then play alphabeta:weights=mine.json"
)
@click.argument("game", shell_complete=complete_game)
@click.argument("runs", nargs=-1, type=click.Path())
@click.option("-o", "--out", type=click.Path(), default="weights.json", help="A new file for the weights.")
@click.option("--start", default="default", metavar="WEIGHTS", help="default, zero or a weights file.")
@click.option(
    "--agent",
    metavar="SPEC",
    shell_complete=complete_agent,
    help="The search agent to tune for.  [default: alphabeta, limited if the game is slow to tune]",
)
@click.option(
    "--generations",
    type=int,
    help="CMA-ES generations.  [default: 10 to 100, by the number of weights; none above 20]",
)
@click.option("-r", "--rounds", type=int, help="Rounds per candidate.  [default: 60, or 15 in a slow game]")
@click.option("--test-rounds", type=int, help="Rounds in the final test match.  [default: 10 times --rounds]")
@click.option("--seed", type=int, default=0, help="The seed for self-play and the test match.")
@workers_option
@quiet_option
def command(game: str, runs: tuple[str, ...], out: str, **settings: Any) -> None:
    """Learn the weights of a game's evaluation, from stored RUNS or else by self-play."""
    from ...api import load
    from ...learning import tune

    result = tune(game, out, runs=load(*runs) if runs else None, **settings)
    for name, weight in result.weights.items():
        click.echo(f"{name:>20}  {weight:g}")
    verdict = (
        "a gain" if result.is_improvement else "a loss" if result.elo < -result.margin else "no gain shown"
    )
    click.echo(f"\nAgainst the starting weights: {result.elo:+.0f} +/- {result.margin:.0f} Elo, {verdict}.")
    click.echo(escape_line(f"Wrote {out}; pass it to a search agent as weights={out}"))
