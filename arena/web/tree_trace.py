"""Traces a search for the search tree screen. It runs in a worker process."""

from typing import NamedTuple

from ..core.capabilities import SupportsSearchTree
from ..core.game import Game
from ..core.positions import parse_position
from ..errors import prefix_errors
from ..loading.descriptor import Descriptor
from ..loading.factory import make_agent
from ..report.positions import JsonObject, dump_json, encode_position, encode_style
from ..report.search_steps import generate_steps
from ..report.search_tree_layout import Box, lay_out_tree
from ..report.search_tree_svg import draw_boxes

MAX_SCREEN_NODES = 2_000
"""It bounds the size of the page, which holds a board for each visited node."""


class TreeTrace(NamedTuple):
    """What the screen shows of one search."""

    svg: str
    data: str
    """The JSON that ``tree.js`` reads: the board's style, the boxes and the steps."""
    root_seat: int
    node_count: int
    cutoff_count: int


def trace_tree(descriptor: Descriptor, position: str, algorithm: str, depth: int) -> TreeTrace:
    """Trace a textbook search.

    Args:
        descriptor: The game.
        position: The root, as moves or in the game's notation.
        algorithm: One of `TREE_ALGORITHMS`.
        depth: The search depth, in decisions.

    Returns:
        The drawing and the steps.

    Raises:
        InputError: If the game hides information, `position` is invalid or has no seat to move, or the
            search visits more than `MAX_SCREEN_NODES` nodes.
    """
    game, agent = descriptor.make_game().variant(0), make_agent(algorithm, depth=depth)
    assert isinstance(agent, SupportsSearchTree)
    with prefix_errors("position"):
        state = parse_position(game, position).state
    root = lay_out_tree(agent.trace_search_tree(game, state, MAX_SCREEN_NODES))
    boxes, steps = list(root.iterate_subtree()), list(generate_steps(root))
    parents = {child.index: box for box in boxes for child in box.children}
    data = {
        "style": encode_style(game, state),
        "boxes": [_encode_box(game, box, parents.get(box.index)) for box in boxes],
        "steps": [
            {
                "kind": step.kind,
                "boxIndex": step.box_index,
                "label": step.label,
                "explanation": step.explanation,
                "prunedIndex": step.pruned_index,
            }
            for step in steps
        ],
    }
    return TreeTrace(
        draw_boxes(root),
        dump_json(data),
        int(game.player(state)),
        node_count=sum(box.node.kind != "pruned" for box in boxes),
        cutoff_count=sum(step.kind == "cutoff" for step in steps),
    )


def _encode_box(game: Game[object], box: Box, parent: Box | None) -> JsonObject:
    node, previous_state = box.node, parent.node.state if parent else None
    position = (
        None if node.kind == "pruned" else encode_position(game, node.state, previous_state, node.action)
    )
    return {"parentIndex": parent.index if parent else None, "caption": box.caption, "position": position}
