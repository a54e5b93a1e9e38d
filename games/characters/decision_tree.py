"""Decision trees over a game's senses and behaviours."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from arena.errors import InputError, make_unknown_name_error, prefix_errors
from arena.utils.text import format_dot_label

from .conditions import Condition, find_condition_errors, parse_condition
from .domain import GameDomain
from .domain_registry import validate_for_game
from .leaf import Leaf, find_weight_errors, get_name

MAX_NODE_COUNT = 1000
MAX_DEPTH = 100
"""The maximum number of branching nodes on a path from the root."""
MAX_HOLD_MOVES = 10_000


@dataclass(frozen=True)
class Branch:
    """A node of a `Tree` that tests a condition.

    Args:
        when: A function of the view, or text such as ``"sees_enemy and not scared"``.
        yes: The name of the node or behaviour that follows if `when` holds.
        no: The name of the node or behaviour that follows otherwise.
    """

    when: str | Condition
    yes: str
    no: str


@dataclass(frozen=True)
class RandomBranch:
    """A node of a `Tree` that chooses a child with the character's seeded generator.

    Args:
        weights: The relative probability of each child, by the name of its node or behaviour.
        hold: The number of moves for which a choice is kept, including the move in which it is made.
    """

    weights: Mapping[str, float]
    hold: int = 1


type Node = Branch | RandomBranch | Leaf


class Tree:
    """A decision tree, which is evaluated from its root before each move.

    Args:
        nodes: The nodes by name. Several parents may share a child. A child's name that is not a key of
            `nodes` names a behaviour.
        start: The name of the root; by default the first node.
        game: The game whose senses and behaviours it must use; by default any one game.

    Raises:
        InputError: A node is invalid, unreachable or in a cycle, or the tree exceeds `MAX_NODE_COUNT` or
            `MAX_DEPTH`.
    """

    def __init__(self, nodes: Mapping[str, Node], start: str | None = None, game: str | None = None) -> None:
        if not isinstance(nodes, Mapping):
            raise InputError(f"nodes must be a dict of nodes by name, not {type(nodes).__name__}")
        if not nodes:
            raise InputError("a tree needs at least one node")
        if len(nodes) > MAX_NODE_COUNT:
            raise InputError(
                f"node {list(nodes)[MAX_NODE_COUNT]!r}: the tree has {len(nodes):,} nodes, "
                f"and the limit is {MAX_NODE_COUNT:,}"
            )
        self.nodes, self.start = dict(nodes), start or next(iter(nodes))
        if self.start not in nodes:
            raise make_unknown_name_error("start node", self.start, nodes)
        self.conditions: dict[str, Condition] = {}
        for name, node in nodes.items():
            with prefix_errors(f"node {name!r}"):
                _validate_node(node)
                if isinstance(node, Branch):
                    self.conditions[name] = parse_condition(node.when)
        # A misspelled child also makes a node unreachable, so names are checked before the structure.
        validate_for_game(self.find_errors, game)
        self._validate_structure()

    def get_node(self, name: str) -> Node:
        """Return the node `name`, or else a leaf that runs the behaviour `name`."""
        return self.nodes.get(name) or Leaf(name)

    @property
    def leaves(self) -> list[Leaf]:
        """The leaves, including the behaviours that a branch names directly."""
        children = (child for node in self.nodes.values() for _, child in _list_edges(node))
        nodes = map(self.get_node, dict.fromkeys([*self.nodes, *children]))
        return [node for node in nodes if isinstance(node, Leaf)]

    @property
    def runs_user_code(self) -> bool:
        """Whether a behaviour or a condition is a function."""
        return any(leaf.runs_user_code for leaf in self.leaves) or any(
            isinstance(node, Branch) and callable(node.when) for node in self.nodes.values()
        )

    def find_errors(self, domain: GameDomain) -> Iterator[str]:
        """Yield a message for each child, behaviour, route or condition that is invalid in `domain`."""
        for name, node in self.nodes.items():
            yield from (f"node {name!r}: {error}" for error in self._find_node_errors(node, domain))

    def format_dot(self) -> str:
        """Return the tree's diagram as Graphviz DOT."""
        return "\n".join(["digraph tree {", *self.format_dot_statements("n"), "}"])

    def format_dot_statements(self, prefix: str) -> Iterator[str]:
        """Yield the DOT nodes and edges. An identifier is `prefix` and an index, which is 0 for the root."""
        identifiers = {
            name: f"{prefix}{index}" for index, name in enumerate(dict.fromkeys([self.start, *self.nodes]))
        }
        for name, node in self.nodes.items():
            yield f"  {identifiers[name]} [{_format_dot_attributes(name, node)}];"
            for index, (label, child) in enumerate(_list_edges(node)):
                target = identifiers.get(child, f"{identifiers[name]}_{index}")
                if child not in self.nodes:
                    yield f"  {target} [shape=box, label={format_dot_label(child)}];"
                yield f"  {identifiers[name]} -> {target} [label={format_dot_label(label)}];"

    def _find_node_errors(self, node: Node, domain: GameDomain) -> Iterator[str]:
        if isinstance(node, Leaf):
            yield from node.find_errors(domain)
        elif isinstance(node, Branch):
            yield from find_condition_errors(node.when, domain)
        for _, child in _list_edges(node):
            if child not in self.nodes and child not in domain.behaviours:
                yield str(
                    make_unknown_name_error("node or behaviour", child, {*self.nodes, *domain.behaviours})
                )

    def _validate_structure(self) -> None:
        children = {name: [child for _, child in _list_edges(node)] for name, node in self.nodes.items()}
        try:
            children_first = list(TopologicalSorter(children).static_order())
        except CycleError as error:
            cycle = error.args[1][::-1]
            raise InputError(f"node {cycle[0]!r} is in a cycle: {' > '.join(cycle)}") from None
        depths = {self.start: 0}
        for name in reversed(children_first):
            for child in children.get(name, ()) if name in depths else ():
                if depths[name] >= MAX_DEPTH:
                    raise InputError(f"node {name!r}: the tree's depth exceeds the limit of {MAX_DEPTH}")
                depths[child] = max(depths.get(child, 0), depths[name] + 1)
        if unreachable := [name for name in self.nodes if name not in depths]:
            raise InputError(f"unreachable from {self.start!r}: node {', '.join(map(repr, unreachable))}")


def _validate_node(node: object) -> None:
    """Check what does not depend on the game or on other nodes."""
    if not isinstance(node, Branch | RandomBranch | Leaf):
        raise InputError(f"expected a Branch, a RandomBranch or a Leaf, not {node!r}")
    if isinstance(node, RandomBranch):
        if not isinstance(node.weights, Mapping):
            raise InputError(f"weights must be a dict of numbers by child, not {node.weights!r}")
        if not node.weights:
            raise InputError("a random node needs at least one child")
        if message := next(find_weight_errors(node.weights), None):
            raise InputError(message)
        if node.hold not in range(1, MAX_HOLD_MOVES + 1):
            raise InputError(f"hold must be an integer from 1 to {MAX_HOLD_MOVES:,}, not {node.hold!r}")
    for _, child in _list_edges(node):
        if not isinstance(child, str):
            raise InputError(f"a child must be the name of a node or behaviour, not {get_name(child)}")


def _list_edges(node: Node) -> list[tuple[str, str]]:
    """Return the label and the child's name of each edge from `node`."""
    match node:
        case Branch():
            return [("yes", node.yes), ("no", node.no)]
        case RandomBranch():
            total = sum(node.weights.values())
            return [(f"{100 * weight / total:.3g}%", child) for child, weight in node.weights.items()]
        case Leaf():
            return []


def _format_dot_attributes(name: str, node: Node) -> str:
    match node:
        case Branch():
            shape, description = "diamond", get_name(node.when)
        case RandomBranch():
            shape, description = (
                "ellipse",
                f"random, held for {node.hold} moves" if node.hold > 1 else "random",
            )
        case Leaf():
            shape, description = "box", node.format_label()
    return f"shape={shape}, label={format_dot_label(name, f'({description})')}"
