"""``arena serve``"""

from pathlib import Path

import click

from ...errors import InputError
from ...utils.extras import require_extra
from ...utils.text import escape_line
from ..options import complete_agent, games_option, limit_options, sandbox_options


@click.command("serve", epilog="Example: arena serve results/cup -a my_bot.py")
@click.argument("directory", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 selects a free port.")
@click.option(
    "--host", metavar="ADDRESS", help="Publish the run on this address, read-only.  [default: loopback only]"
)
@click.option("--anonymise", is_flag=True, help="Show a random pseudonym for each student.")
@games_option("Also offer this game, such as my_game.py; repeat for more.")
@click.option(
    "-a",
    "--agent",
    "agents",
    multiple=True,
    metavar="SPEC",
    shell_complete=complete_agent,
    help="Also offer this opponent, such as my_bot.py; repeat for more.",
)
@limit_options
@sandbox_options
def command(
    directory: Path | None,
    port: int,
    host: str | None,
    anonymise: bool,
    games: tuple[str, ...],
    agents: tuple[str, ...],
    **limits: object,
) -> None:
    """Watch a run, replay its games, play, and explore search trees in the browser.

    DIRECTORY holds a run, finished or not. Without it, the app offers only Play and Search tree.
    """
    for module_name in ("starlette", "uvicorn"):
        require_extra(module_name, "web")
    from ...tournament.config import make_config
    from ...web.entries import load_extra_agents, load_extra_games
    from ...web.server import LOOPBACK_ADDRESS, create_server, format_url, open_listener
    from ...web.site import Site

    if directory is None and (host is not None or anonymise):
        raise InputError("--host and --anonymise apply to a run, so they need its DIRECTORY")
    if host is not None and (games or agents):
        raise InputError("--host is read-only, so it takes no --game or --agent")
    config = make_config(limits)
    with open_listener(host or LOOPBACK_ADDRESS, port) as listener:
        site = Site(
            directory=directory and directory.absolute(),
            is_public=host is not None,
            host=host or LOOPBACK_ADDRESS,
            anonymise=anonymise,
            games=load_extra_games(games, config),
            agents=load_extra_agents(agents, config),
            config=config,
        )
        if site.is_waiting_for_run():
            click.echo(escape_line(f"{directory} holds no run yet; waiting for one to start"), err=True)
        click.echo(f"Serving at {format_url(listener)} (Ctrl-C stops it)")
        create_server(site).run([listener])
