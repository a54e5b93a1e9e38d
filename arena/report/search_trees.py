"""Formats a search tree as indented text and as Graphviz DOT."""

from collections.abc import Iterator
from itertools import count
from math import isnan

from ..core.search_tree import TreeNode
from ..utils.text import escape_line, format_dot_label

_DOT_SHAPES = {"max": "box", "min": "ellipse", "chance": "diamond"}


def format_value(value: float) -> str:
    """Format `value` with enough digits to distinguish wins at different plies, and -0.0 as 0."""
    return f"{value + 0.0:.7g}"


def get_relation(node: TreeNode) -> str:
    """Return ``=``, or ``<=`` or ``>=`` if the value is outside the node's window and so only a bound."""
    return "<=" if node.value <= node.alpha else ">=" if node.value >= node.beta else "="


def format_tree_text(root: TreeNode) -> str:
    """Format the tree under `root` with one indented line for each node."""

    def generate_lines(node: TreeNode, prefix: str, indent: str) -> Iterator[str]:
        yield f"{prefix}{escape_line(node.move)}: {'  '.join(_describe_node(node))}"
        for child in node.children:
            is_last = child is node.children[-1]
            yield from generate_lines(
                child, indent + ("`- " if is_last else "|- "), indent + ("   " if is_last else "|  ")
            )

    return "\n".join(generate_lines(root, "", ""))


def format_tree_dot(root: TreeNode) -> str:
    """Format the tree under `root` as a Graphviz digraph."""
    node_ids = count()

    def generate_lines(node: TreeNode, node_id: int) -> Iterator[str]:
        node_style = ", fontcolor=gray50, color=gray50, style=dashed" * (node.kind == "pruned")
        shape, label = _DOT_SHAPES.get(node.kind, "plaintext"), format_dot_label(*_describe_node(node))
        yield f"  n{node_id} [shape={shape}, label={label}{node_style}];"
        for child in node.children:
            child_id, edge_style = next(node_ids), ", style=dashed, color=gray50" * (child.kind == "pruned")
            yield f"  n{node_id} -> n{child_id} [label={format_dot_label(child.move)}{edge_style}];"
            yield from generate_lines(child, child_id)

    return "\n".join(["digraph search {", "  ordering=out;", *generate_lines(root, next(node_ids)), "}"])


def _describe_node(node: TreeNode) -> list[str]:
    """Return a node's label lines."""
    if isnan(node.value):
        return [node.kind]
    if node.kind in ("pruned", "leaf"):
        return ["pruned" if node.kind == "pruned" else format_value(node.value)]
    window = (
        [] if isnan(node.alpha) else [f"alpha {format_value(node.alpha)}, beta {format_value(node.beta)}"]
    )
    return [f"{node.kind} {get_relation(node)} {format_value(node.value)}", *window]
