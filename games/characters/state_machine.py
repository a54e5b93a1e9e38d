"""Finite state machines over behaviours.

A machine's states are called modes, to distinguish them from game states.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real

from arena.errors import InputError, check_range, make_unknown_name_error, prefix_errors
from arena.utils.text import format_dot_label

from .conditions import Condition, find_condition_errors, parse_condition
from .decision_tree import Tree
from .domain import GameDomain, Waypoints
from .domain_registry import validate_for_game
from .leaf import BehaviourSpec, Leaf, get_name


@dataclass(frozen=True)
class Transition:
    """A conditional change of mode.

    Args:
        when: A function of the `View`, or text such as ``"sees_enemy and not scared and time > 5"``.
        to: The target mode, or several from which one is chosen at random, filtered to avoid streaks.
        reaction: The mean and standard deviation of the number of moves for which `when` must hold before
            the transition fires.
    """

    when: str | Condition
    to: str | Sequence[str]
    reaction: tuple[float, float] = (0, 0)

    @property
    def targets(self) -> list[str]:
        return [self.to] if isinstance(self.to, str) else list(self.to)


@dataclass(frozen=True)
class Mode:
    """A state of a `Machine`.

    Args:
        behaviour: A `Tree`, or a behaviour in any form that `Leaf` accepts.
        transitions: Evaluated in order before each move; the first that fires is taken.
        route: The ``(x, y)`` waypoints of a behaviour that follows a route.
    """

    behaviour: BehaviourSpec | Tree
    transitions: Sequence[Transition] = ()
    route: Waypoints = ()

    @property
    def body(self) -> Leaf | Tree:
        """What the character does in this mode."""
        return self.behaviour if isinstance(self.behaviour, Tree) else Leaf(self.behaviour, self.route)


class Machine:
    """A finite state machine that controls a character.

    Args:
        modes: The modes by name.
        start: The name of the initial mode; by default the first.
        game: The game whose senses and behaviours it must use; by default any one game.

    Raises:
        InputError: `modes` is empty, a mode is unreachable, or a mode has an invalid behaviour, condition,
            target, reaction or route.
    """

    def __init__(self, modes: Mapping[str, Mode], start: str | None = None, game: str | None = None) -> None:
        if not isinstance(modes, Mapping):
            raise InputError(f"modes must be a dict of Mode by name, not {type(modes).__name__}")
        if not modes:
            raise InputError("a machine needs at least one state")
        self.modes, self.start = dict(modes), start or next(iter(modes))
        if self.start not in modes:
            raise make_unknown_name_error("start state", self.start, modes)
        self.conditions: dict[str, list[Condition]] = {}
        for name, mode in modes.items():
            with prefix_errors(f"state {name!r}"):
                self._validate_mode(mode)
                self.conditions[name] = [parse_condition(transition.when) for transition in mode.transitions]
        reachable = [self.start]
        for name in reachable:
            targets = {target for transition in modes[name].transitions for target in transition.targets}
            reachable += targets.difference(reachable)
        if unreachable := [name for name in modes if name not in reachable]:
            raise InputError(f"unreachable from {self.start!r}: state {', '.join(map(repr, unreachable))}")
        validate_for_game(self.find_errors, game)

    @property
    def leaves(self) -> list[Leaf]:
        """The behaviours and routes of all the modes."""
        return [leaf for mode in self.modes.values() for leaf in mode.body.leaves]

    @property
    def runs_user_code(self) -> bool:
        """Whether a behaviour or a condition is a function."""
        return any(
            mode.body.runs_user_code or any(callable(transition.when) for transition in mode.transitions)
            for mode in self.modes.values()
        )

    def find_errors(self, domain: GameDomain) -> Iterator[str]:
        """Yield a message for each behaviour, route or condition that is invalid in `domain`."""
        for name, mode in self.modes.items():
            errors = list(mode.body.find_errors(domain))
            for transition in mode.transitions:
                errors += find_condition_errors(transition.when, domain)
            yield from (f"state {name!r}: {error}" for error in errors)

    def _validate_mode(self, mode: object) -> None:
        if not isinstance(mode, Mode):
            raise InputError(f"expected a Mode, not {mode!r}")
        if not _is_sequence_of(mode.transitions, Transition):
            raise InputError(f"transitions must be a list of Transition, not {mode.transitions!r}")
        if isinstance(mode.behaviour, Tree) and mode.route:
            raise InputError("a state with a tree has no route; give the route to a leaf")
        if not all(transition.targets for transition in mode.transitions):
            raise InputError("a list of states is empty")
        for transition in mode.transitions:
            if not _is_sequence_of(transition.reaction, Real) or len(transition.reaction) != 2:
                raise InputError(f"reaction must be (mean, standard deviation), not {transition.reaction!r}")
            for value in transition.reaction:
                check_range("reaction", value, 0, 10_000)
            for target in transition.targets:
                if target not in self.modes:
                    raise make_unknown_name_error("state", target, self.modes)

    def format_dot(self) -> str:
        """Return the machine's diagram as Graphviz DOT."""
        indices = {name: index for index, name in enumerate(self.modes)}
        lines = ["digraph machine {", "  start [shape=point];", f"  start -> s{indices[self.start]};"]
        for name, mode in self.modes.items():
            body, identifier = mode.body, f"s{indices[name]}"
            description = "decision tree" if isinstance(body, Tree) else body.format_label()
            label = format_dot_label(name, f"({description})")
            lines.append(f"  {identifier} [shape=box, style=rounded, label={label}];")
            if isinstance(body, Tree):
                lines += [
                    f"  subgraph cluster_{identifier} {{",
                    *(f"  {statement}" for statement in body.format_dot_statements(f"{identifier}n")),
                    "  }",
                    f"  {identifier} -> {identifier}n0 [style=dashed];",
                ]
            for transition in mode.transitions:
                label = format_dot_label(get_name(transition.when))
                lines += [f"  {identifier} -> s{indices[to]} [label={label}];" for to in transition.targets]
        return "\n".join([*lines, "}"])


def create_tree_machine(tree: Tree) -> Machine:
    """Return a machine whose only mode, ``tree``, evaluates `tree`."""
    return Machine({"tree": Mode(tree)})


def _is_sequence_of(value: object, item_type: type) -> bool:
    return isinstance(value, Sequence) and all(isinstance(item, item_type) for item in value)
