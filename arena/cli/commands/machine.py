"""``arena machine``"""

import click

from ...loading.registry import AGENTS


@click.command("machine", epilog="Example: arena machine guard | dot -Tsvg > guard.svg")
@click.argument("source", type=click.Path())
@click.option("-g", "--game", help="The game to check it for. By default it is inferred from the names used.")
def command(source: str, game: str | None) -> None:
    """Check a character's state machine or decision tree, and print its diagram as Graphviz DOT.

    SOURCE is a TOML file, or the name of a built-in machine or tree, such as guard or opportunist.
    """
    from ...core.capabilities import SupportsDiagram

    agent_class = AGENTS.load_definition("characters")
    assert isinstance(agent_class, SupportsDiagram)
    click.echo(agent_class.format_diagram(source, game))
