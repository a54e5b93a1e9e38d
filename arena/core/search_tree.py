"""The search tree that an agent reports for display."""

from dataclasses import dataclass, field
from typing import Any

from ..errors import InputError

MAX_TREE_NODES = 20_000
TREE_ALGORITHMS = ("alphabeta", "minimax")
"""The names of the built-in agents that trace their search. The first is the default."""


def make_tree_size_error(max_nodes: int = MAX_TREE_NODES) -> InputError:
    """Create the error for a search that visits more than `max_nodes` nodes."""
    return InputError(f"the tree has more than {max_nodes:,} nodes, too many to draw; lower the depth")


@dataclass
class TreeNode:
    """A node whose `value`, `alpha` and `beta` are for the seat to move at the root."""

    move: str
    state: Any
    """A state of the searched game, or None for a pruned node, which was never visited."""
    kind: str = "pruned"
    """``max``, ``min``, ``chance``, ``leaf`` or ``pruned``."""
    alpha: float = 0.0
    beta: float = 0.0
    """With `alpha`, the window on entry to the node. Both are NaN in a search that has no window."""
    value: float = 0.0
    """NaN if it is unknown, as are `alpha` and `beta` then."""
    children: list[TreeNode] = field(default_factory=list)
    action: int | None = None
    """The action of `move`, in the tree of a built-in search."""
    probability: float | None = None
    """The probability of `move`, if the parent is a chance node."""
    is_terminal: bool = False
    """Whether the game is over in `state`."""
