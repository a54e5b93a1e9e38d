"""Records the tree that a user's agent searches, from its calls of `play`."""

from itertools import zip_longest
from math import nan

import pandas as pd

from ..adapters.counting_game import NodeCountingGame
from ..adapters.user_agent import UserAgent
from ..core.game import Game
from ..core.notation import format_action, list_legal_actions
from ..core.rules import CHANCE
from ..core.search_tree import MAX_TREE_NODES, TreeNode, make_tree_size_error
from ..errors import InputError
from ..utils.tracebacks import wrap_user_errors
from .search_ablation import make_agent_with_depth


class _RecordingGame[State](NodeCountingGame[State]):
    def __init__(self, game: Game[State], root: TreeNode) -> None:
        super().__init__(game)
        self._nodes_by_state_id = {id(root.state): root}

    def play(self, state: State, action: int) -> State:
        if self.counted_nodes >= MAX_TREE_NODES:
            raise make_tree_size_error()
        child = super().play(state, action)
        if (parent := self._nodes_by_state_id.get(id(state))) is None:
            raise InputError(
                "the agent called play with a state that is neither turn.state nor a result of play"
            )
        parent.children.append(TreeNode(format_action(self.wrapped_game, state, action), child, value=nan))
        self._nodes_by_state_id[id(child)] = parent.children[-1]
        return child


def record_agent_tree[State](spec: str, game: Game[State], state: State, depth: int) -> TreeNode:
    """Return the states that the agent `spec` visits, in order. Their values are unknown."""
    agent, root = make_agent_with_depth(spec, depth), TreeNode("root", state, value=nan)
    if not isinstance(agent, UserAgent):
        raise InputError(f"{spec} is a built-in agent; --agent takes a user's agent")
    with wrap_user_errors(f"{spec} failed"):
        agent.prepare(game)
        agent.use_counting_game(_RecordingGame(game, root))
        agent.decide(game, state)
    nodes = [root]
    for node in nodes:
        nodes += node.children
        _annotate_node(game, node, game.player(state))
    return root


def _annotate_node[State](game: Game[State], node: TreeNode, root_seat: int) -> None:
    """Set the kind of `node`, and add the children that were not visited."""
    if not node.children:
        node.kind = "leaf"
        return
    seat = game.player(node.state)
    node.kind = "chance" if seat == CHANCE else "max" if seat == root_seat else "min"
    visited_moves = {child.move for child in node.children}
    moves = [format_action(game, node.state, action) for action in list_legal_actions(game, node.state)]
    node.children += [TreeNode(move, None) for move in moves if move not in visited_moves]


def count_nodes_by_ply(trees: dict[str, TreeNode]) -> pd.DataFrame:
    """Tabulate the visited nodes at each distance from the root, with a column for each tree."""
    rows = zip_longest(*map(_list_level_sizes, trees.values()), fillvalue=0)
    return pd.DataFrame([(ply, *row) for ply, row in enumerate(rows)], columns=["ply", *trees])


def _list_level_sizes(root: TreeNode) -> list[int]:
    sizes, level = [], [root]
    while level:
        sizes.append(len(level))
        level = [child for node in level for child in node.children if child.kind != "pruned"]
    return sizes
