"""Records a search tree from the search's own calls, so that a drawn tree cannot differ from the search."""

from collections.abc import Mapping
from math import inf, nan
from types import CodeType
from typing import ClassVar

from arena.core.capabilities import validate_perfect_information
from arena.core.game import Game
from arena.core.notation import format_action, list_legal_actions
from arena.core.rules import CHANCE
from arena.core.search_tree import MAX_TREE_NODES, TreeNode, make_tree_size_error
from arena.utils.call_monitor import monitor_calls

from .agent import DepthLimitedAgent


class TraceableAgent(DepthLimitedAgent):
    """An agent whose search tree can be drawn."""

    search_code: ClassVar[CodeType]
    """The recursive search. It has a parameter `state`, and if it prunes, `alpha`, `beta` and the
    `parent_sign` that converts them and its result to values for the root seat."""

    def trace_search_tree[State](
        self, game: Game[State], state: State, max_nodes: int = MAX_TREE_NODES
    ) -> TreeNode:
        """Record the tree that the textbook algorithm searches with this agent's depth and evaluation.

        Args:
            game: The game being played.
            state: The root, in which a seat is to move.
            max_nodes: The maximum number of visited nodes, including the root.

        Returns:
            The root node. Pruned moves are included.

        Raises:
            InputError: If `game` hides information, no seat is to move in `state`, or the tree exceeds
                `max_nodes`.
        """
        validate_perfect_information(game, "a search tree starts from one known state")
        game = game.interpreted()
        textbook_agent = type(self)(
            depth=self.depth,
            weights=self.weights,
            weights_file=self.weights_file,
            evaluation=self.evaluation,
            table=False,
            ordering=False,
            ties="first",
        )
        alpha, beta = (-inf, inf) if "alpha" in self.search_code.co_varnames else (nan, nan)
        root = TreeNode("root", state, alpha=alpha, beta=beta)
        stack, node_count = [(root, 1.0)], 1

        def enter_node(arguments: Mapping[str, float]) -> None:
            nonlocal node_count
            node_count += 1
            if node_count > max_nodes:
                raise make_tree_size_error(max_nodes)
            sign = arguments.get("parent_sign", 1.0)
            alpha, beta = sorted(sign * arguments.get(name, nan) for name in ("alpha", "beta"))
            node = TreeNode("", arguments["state"], alpha=alpha, beta=beta)
            stack[-1][0].children.append(node)
            stack.append((node, sign))

        def leave_node(value: float) -> None:
            node, sign = stack.pop()
            node.value = sign * value

        with monitor_calls(self.search_code, enter_node, leave_node):
            root.value = textbook_agent.decide(game, state).value or 0.0
        _annotate_tree(game, root, game.player(state))
        return root


def _annotate_tree[State](game: Game[State], node: TreeNode, root_seat: int) -> None:
    """Set the type and move name of each node, and add the pruned children."""
    if not node.children:
        node.kind, node.is_terminal = "leaf", bool(game.is_over(node.state))
        return
    seat = game.player(node.state)
    node.kind = "chance" if seat == CHANCE else "max" if seat == root_seat else "min"
    for child in node.children:
        _annotate_tree(game, child, root_seat)
    actions = list_legal_actions(game, node.state)
    node.children += [TreeNode("", None) for _ in actions[len(node.children) :]]
    for child, action in zip(node.children, actions, strict=True):
        child.action, child.move = action, format_action(game, node.state, action)
    if seat == CHANCE:
        for child, (_, probability) in zip(node.children, game.chances(node.state), strict=True):
            child.probability = probability
