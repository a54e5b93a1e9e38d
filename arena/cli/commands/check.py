"""``arena check``"""

import sys
import textwrap

import click

from ...utils.text import escape_control_characters
from ..options import complete_game, sandbox_options


@click.command("check", epilog="Example: arena check my_bot.py -g connect4")
@click.argument("file", type=click.Path())
@click.option(
    "-g",
    "--game",
    "games",
    multiple=True,
    default=["tictactoe"],
    metavar="SPEC",
    shell_complete=complete_game,
    help="A game to test an agent on.",
)
@click.option("--move-time", type=float, default=10, metavar="SECONDS", help="The time limit per move.")
@sandbox_options
def command(file: str, games: tuple[str, ...], **settings: object) -> None:
    """Test an agent, an evaluation or a game against its contract, and explain each failure.

    FILE is a Python file, a notebook, a zip file, a directory of agents, a directory with agent.toml, or a
    spec such as 'program:command=node bot.js'. The exit status is 1 if any check fails.
    """
    from ...validation.file_checks import check_path

    has_failure = False
    for passed, text, is_warning in check_path(file, games, settings):
        has_failure |= not passed
        status = click.style("ok  ", fg="green") if passed else click.style("FAIL", fg="red")
        if is_warning:
            status = click.style("warn", fg="yellow")
        click.echo(f"{status}  {textwrap.indent(escape_control_characters(text), ' ' * 6).strip()}")
    if has_failure:
        sys.exit(1)
