"""``arena tree``"""

from pathlib import Path

import click

from ...core.search_tree import TREE_ALGORITHMS
from ...errors import InputError
from ...loading.factory import make_agent
from ..options import CommandPosition, position_options


@click.command("tree", epilog="Example: arena tree tictactoe --moves 4,0,8 --depth 2 --svg tree.svg")
@position_options
@click.option("-d", "--depth", type=int, default=2, help="The search depth, in decisions.")
@click.option(
    "--algorithm",
    type=click.Choice(TREE_ALGORITHMS, case_sensitive=False),
    default=TREE_ALGORITHMS[0],
    help="The textbook search.",
)
@click.option(
    "-a",
    "--agent",
    "agent_spec",
    metavar="SPEC",
    help="Draw the tree of your agent, which has an option depth, and compare its nodes with the textbook's.",
)
@click.option("--dot", is_flag=True, help="Print Graphviz DOT.")
@click.option(
    "--svg",
    "svg_path",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the tree to this new SVG file.",
)
def command(
    position: CommandPosition,
    depth: int,
    algorithm: str,
    agent_spec: str | None,
    dot: bool,
    svg_path: Path | None,
) -> None:
    """Draw the tree of textbook alpha-beta or minimax: values, alpha and beta, and what was pruned.

    Values are for the seat to move at the root.
    """
    from ...core.capabilities import SupportsSearchTree
    from ...report.output_file import write_output_file
    from ...report.search_tree_svg import format_tree_svg
    from ...report.search_trees import format_tree_dot, format_tree_text

    if svg_path and dot:
        raise click.UsageError("give --svg or --dot, not both")
    if svg_path and svg_path.exists():
        raise InputError(f"{svg_path} already exists; choose another name")
    agent = make_agent(algorithm, depth=depth)
    assert isinstance(agent, SupportsSearchTree)
    game, state = position.game, position.state
    tree = textbook_tree = agent.trace_search_tree(game, state)
    if agent_spec is not None:
        from ...experiments.agent_tree import count_nodes_by_ply, record_agent_tree

        tree = record_agent_tree(agent_spec, game, state, depth)
    if svg_path:
        click.echo(f"Wrote {write_output_file(svg_path, format_tree_svg(tree))}")
    else:
        click.echo(format_tree_dot(tree) if dot else format_tree_text(tree))
    if agent_spec is not None and not dot:
        from ...report.tables import format_text

        click.echo("\n" + format_text(count_nodes_by_ply({agent_spec: tree, "textbook": textbook_tree})))
