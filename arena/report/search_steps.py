"""The steps of a traced search, in the order in which the search took them, each with an explanation."""

from collections.abc import Iterator
from math import inf, isnan
from typing import Literal, NamedTuple

from .search_tree_layout import ALPHA, BETA, Box, format_number, format_window, list_partial_sums
from .search_trees import get_relation

_VALUE_QUALIFIERS = {"<=": "at most ", ">=": "at least ", "=": ""}


class Step(NamedTuple):
    """One event of the search."""

    kind: Literal["enter", "evaluate", "update", "cutoff", "return"]
    box_index: int
    """The box of the node at which the search is."""
    label: list[str]
    """That box's label after the step."""
    explanation: str
    pruned_index: int | None = None
    """The box of the moves that a cut-off prunes, unless no move remains."""


def generate_steps(box: Box, parent: Box | None = None) -> Iterator[Step]:
    """Yield the steps of the search of a subtree.

    Args:
        box: The root of the subtree, from a textbook search.
        parent: The parent of `box`, or None if `box` is the root of the whole tree.

    Yields:
        The steps. The last one that names a box has that box's final label.
    """
    node = box.node
    prefix = f"After {box.caption}," if parent else "At the root,"
    if node.kind == "leaf":
        reason = (
            "the game is over: its value is"
            if node.is_terminal
            else "the depth limit is reached: the evaluation is"
        )
        yield Step("evaluate", box.index, box.label, f"{prefix} {reason} {format_number(node.value)}.")
        return
    if node.kind == "chance":
        yield from _generate_chance_steps(box, prefix)
    else:
        is_repeated = parent is not None and parent.node.kind == node.kind
        yield from _generate_decision_steps(box, f"{prefix} {node.kind} moves{' again' * is_repeated}")
    yield Step("return", box.index, box.label, _explain_return(box, is_root=parent is None))


def _generate_chance_steps(box: Box, prefix: str) -> Iterator[Step]:
    window = format_window(box.node.alpha, box.node.beta)
    explanation = f"{prefix} chance decides: every outcome is searched{' with a full window' * bool(window)}."
    yield Step("enter", box.index, ["chance: 0", *window], explanation)
    for child, partial_sum in zip(box.children, map(format_number, list_partial_sums(box)), strict=True):
        yield from generate_steps(child, box)
        explanation = (
            f"Outcome {child.caption} returns {format_number(child.node.value)} with probability "
            f"{child.node.probability:.4g}: the weighted sum is now {partial_sum}."
        )
        yield Step("update", box.index, [f"chance: {partial_sum}", *window], explanation)


def _generate_decision_steps(box: Box, introduction: str) -> Iterator[Step]:
    """Yield the steps of a max or min node, except its return. A window of NaN never changes or closes."""
    kind, alpha, beta = box.node.kind, box.node.alpha, box.node.beta
    is_max = kind == "max"
    best_value = -inf if is_max else inf

    def format_label() -> list[str]:
        return [f"{kind}: {format_number(best_value)}", *format_window(alpha, beta)]

    window = (
        "" if isnan(alpha) else f", with {ALPHA} = {format_number(alpha)} and {BETA} = {format_number(beta)}"
    )
    yield Step("enter", box.index, format_label(), f"{introduction}{window}.")
    pruned = box.children[-1] if box.children[-1].node.kind == "pruned" else None
    for child in box.children[: -1 if pruned else None]:
        yield from generate_steps(child, box)
        value = child.node.value
        if value > best_value if is_max else value < best_value:
            best_value, effect = value, f"the best so far for {kind}"
        else:
            effect = f"no better for {kind} than {format_number(best_value)}"
        if is_max and value > alpha:
            alpha, effect = value, f"{effect}, so {ALPHA} rises to {format_number(value)}"
        elif not is_max and value < beta:
            beta, effect = value, f"{effect}, so {BETA} falls to {format_number(value)}"
        explanation = f"Move {child.caption} returns {format_number(value)}: {effect}."
        yield Step("update", box.index, format_label(), explanation)
    if alpha >= beta:
        explanation = (
            f"Cut-off: {ALPHA} = {format_number(alpha)} ≥ {BETA} = {format_number(beta)}, so "
            f"{'min' if is_max else 'max'} already has an option at least as good. "
            + _describe_pruned_moves(box)
        )
        yield Step("cutoff", box.index, format_label(), explanation, pruned.index if pruned else None)


def _describe_pruned_moves(box: Box) -> str:
    move_count = sum(child.kind == "pruned" for child in box.node.children)
    if move_count == 0:
        return "No move is left to prune."
    return "The last move is pruned." if move_count == 1 else f"The other {move_count} moves are pruned."


def _explain_return(box: Box, is_root: bool) -> str:
    node, value = box.node, format_number(box.node.value)
    if is_root:
        best_child = next(child for child in box.children if child.node.value == node.value)
        return f"The search is complete: the best move is {best_child.caption}, with value {value}."
    if node.kind == "chance":
        return f"This chance node returns its expected value, {value}."
    qualifier = _VALUE_QUALIFIERS[get_relation(node)]
    return f"This {node.kind} node returns {value}" + (
        f", a bound: its value is {qualifier}{value}." if qualifier else "."
    )
