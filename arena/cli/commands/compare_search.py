"""``arena compare-search``"""

import click

from ..options import CommandPosition, position_options


@click.command("compare-search", epilog="Example: arena compare-search connect4 --depth 8")
@position_options
@click.option("-d", "--depth", type=int, default=8, help="The maximum depth.")
@click.option("--time", type=float, default=1, metavar="SECONDS", help="The time limit per search.")
@click.option(
    "-a",
    "--agent",
    "agent_specs",
    multiple=True,
    metavar="SPEC",
    help="An agent with an option depth, to compare with minimax and textbook alpha-beta.",
)
@click.option("--csv", is_flag=True, help="Print CSV.")
def command(
    position: CommandPosition, depth: int, time: float, agent_specs: tuple[str, ...], csv: bool
) -> None:
    """Show what pruning and each enhancement save, by depth."""
    from ...experiments.search_ablation import compare_search
    from ...report.tables import format_csv, format_text

    table = compare_search(position.game, position.state, depth, time, agent_specs)
    click.echo(format_csv(table) if csv else format_text(table) + "\n", nl=False)
