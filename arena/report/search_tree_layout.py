"""The labels and coordinates of a search tree's nodes, with the root at the top."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, count
from math import isnan

from ..core.search_tree import TreeNode
from ..utils.text import escape_line
from .search_trees import format_value, get_relation

ALPHA, BETA = "\N{GREEK SMALL LETTER ALPHA}", "\N{GREEK SMALL LETTER BETA}"
CHARACTER_WIDTH = 7.3
"""In pixels, for a monospace font of 12 pixels."""
LINE_HEIGHT = 15
ROW_HEIGHT = 112
MARGIN = 16
MAX_CAPTION_LENGTH = 16
_NODE_GAP = 8
_NODE_PADDING = 8
_RELATION_SYMBOLS = {"<=": "≤", ">=": "≥", "=": "="}


@dataclass
class Box:
    """The drawing of one visited node, or of all the pruned children of a node."""

    index: int
    """The box's index in preorder, which is the order of the search."""
    node: TreeNode
    caption: str
    """The move or moves that lead to the box."""
    label: list[str]
    children: list[Box] = field(default_factory=list)
    x: float = 0.0
    """The horizontal centre."""
    y: float = 0.0
    """The top edge."""
    width: float = 0.0

    @property
    def height(self) -> float:
        """The height in pixels."""
        return LINE_HEIGHT * len(self.label) + _NODE_PADDING

    @property
    def short_caption(self) -> str:
        """The caption, truncated to `MAX_CAPTION_LENGTH` characters."""
        is_short = len(self.caption) <= MAX_CAPTION_LENGTH
        return self.caption if is_short else self.caption[: MAX_CAPTION_LENGTH - 1] + "…"

    def iterate_subtree(self) -> Iterator[Box]:
        """Yield this box and its descendants, in order of `index`."""
        yield self
        for child in self.children:
            yield from child.iterate_subtree()


def lay_out_tree(root: TreeNode) -> Box:
    """Create the boxes of the tree under `root`. Each subtree has a horizontal interval of its own.

    Args:
        root: The root of a traced search.

    Returns:
        The box of `root`.
    """
    root_box = _create_box(root, count())
    boxes = list(root_box.iterate_subtree())
    values = [box.node.value for box in boxes] + [sum_ for box in boxes for sum_ in list_partial_sums(box)]
    value_length = max(len(format_number(value)) for value in values)
    for box in boxes:
        # An inner node also has to fit the intermediate values that the steps show.
        reserved_length = len(f"{box.node.kind} = ") + max(value_length, len("-∞")) if box.children else 0
        box.width = CHARACTER_WIDTH * max(reserved_length, *map(len, box.label)) + 2 * _NODE_PADDING
    spans: dict[int, float] = {}
    for box in reversed(boxes):
        own_span = max(box.width, CHARACTER_WIDTH * len(box.short_caption)) + _NODE_GAP
        spans[box.index] = max(own_span, sum(spans[child.index] for child in box.children))
    root_box.x, root_box.y = MARGIN + spans[0] / 2, MARGIN
    for box in boxes:
        left = box.x - sum(spans[child.index] for child in box.children) / 2
        for child in box.children:
            child.x, child.y = left + spans[child.index] / 2, box.y + ROW_HEIGHT
            left += spans[child.index]
    return root_box


def list_partial_sums(box: Box) -> list[float]:
    """List the probability-weighted sum after each child of a chance node. Other nodes have none."""
    nodes = [child.node for child in box.children]
    return list(accumulate(node.probability * node.value for node in nodes if node.probability is not None))


def format_number(value: float) -> str:
    """Format `value`, with a symbol for infinity."""
    return format_value(value).replace("inf", "∞")


def format_window(alpha: float, beta: float) -> list[str]:
    """Return the label lines of a window. There are none if `alpha` is NaN."""
    return [] if isnan(alpha) else [f"{ALPHA} {format_number(alpha)}", f"{BETA} {format_number(beta)}"]


def _create_box(node: TreeNode, indices: Iterator[int]) -> Box:
    box = Box(next(indices), node, escape_line(node.move), _format_label(node))
    box.children = [_create_box(child, indices) for child in node.children if child.kind != "pruned"]
    if pruned := [child for child in node.children if child.kind == "pruned"]:
        caption = escape_line(", ".join(child.move for child in pruned))
        box.children.append(Box(next(indices), pruned[0], caption, [f"{len(pruned)} pruned"]))
    return box


def _format_label(node: TreeNode) -> list[str]:
    if isnan(node.value):
        return [node.kind]
    if node.kind == "leaf":
        return [format_number(node.value)]
    value_line = f"{node.kind} {_RELATION_SYMBOLS[get_relation(node)]} {format_number(node.value)}"
    return [value_line, *format_window(node.alpha, node.beta)]
