"""The agent that controls each character of a game with a state machine or a decision tree."""

from functools import cached_property
from typing import Annotated, cast

from arena.core.agent import NO_CLOCK, Agent, Clock, Decision, validate_decision_state
from arena.core.game import Game
from arena.core.rng import get_random_bits
from arena.errors import InputError, make_unknown_name_error
from arena.match.player import MAX_NOTE_LENGTH
from arena.paths import METHODS

from .decision_tree import Tree
from .domain import GameDomain
from .domain_registry import find_domain, validate_for_game
from .machine_instance import MachineInstance
from .state_machine import Machine, create_tree_machine
from .toml_loader import load_machine


class Characters(Agent):
    """Plays the chase and pursuit with state machines and decision trees. It counts path search nodes.

    Args:
        runner: The `Machine` or `Tree` of the chase's runner, or a source that `load_machine` accepts.
        ghosts: The machine of each ghost in the chase, in the same forms.
        chaser: The machine of pursuit's chaser; None for that game's default.
        evader: The machine of pursuit's evader; None for that game's default.
        path: The `find_path` method with which the chase's characters move towards a target.

    Raises:
        InputError: An option is not a valid machine for its game, or `path` is not a method.
    """

    trusted = True
    _chaser: Machine | None = None
    _evader: Machine | None = None
    _path_method = "astar"
    _given_roles: tuple[str, ...] = ()
    """The options that differ from their defaults."""

    def __init__(
        self,
        runner: Annotated[
            str | Machine | Tree, "in the chase: a behaviour, a built-in machine or tree, or a TOML file"
        ] = "forager",
        ghosts: Annotated[str | Machine | Tree, "the same, for each ghost"] = "pack",
        chaser: Annotated[str | Machine | Tree | None, "the same, for the chaser in pursuit"] = None,
        evader: Annotated[str | Machine | Tree | None, "the same, for the evader in pursuit"] = None,
        path: Annotated[str, "in the chase: the path search, such as bfs, idastar or pra"] = "astar",
    ) -> None:
        if path not in METHODS:
            raise make_unknown_name_error("path method", path, METHODS)
        self._path_method = path
        self._runner = _resolve_option("runner", runner, "chase")
        self._ghosts = _resolve_option("ghosts", ghosts, "chase")
        self._chaser = None if chaser is None else _resolve_option("chaser", chaser, "pursuit")
        self._evader = None if evader is None else _resolve_option("evader", evader, "pursuit")
        options = {"runner": runner, "ghosts": ghosts, "chaser": chaser, "evader": evader}
        defaults = {"runner": "forager", "ghosts": "pack"}
        self._given_roles = tuple(role for role, source in options.items() if source != defaults.get(role))
        self.restart()

    @staticmethod
    def format_diagram(source: str, game: str | None = None) -> str:
        """Return the diagram of ``load_machine(source, game)`` as Graphviz DOT."""
        return load_machine(source, game).format_dot()

    @property
    def runs_user_code(self) -> bool:
        return any(machine.runs_user_code for machine in vars(self).values() if isinstance(machine, Machine))

    @cached_property
    def _instances(self) -> dict[int, MachineInstance]:
        """The machine instance of each character that has moved, by `Mover.order`."""
        return {}

    def restart(self) -> None:
        self._instances = {}
        self._last_move: tuple[int, ...] = ()

    def prepare[State](self, game: Game[State]) -> None:
        domain = find_domain(game)
        if self._given_roles and domain.roles.keys().isdisjoint(self._given_roles):
            options = " or ".join(domain.roles)
            raise InputError(f"option {self._given_roles[0]} has no effect in {domain.name}; set {options}")
        if self._path_method not in domain.path_methods:
            methods = ", ".join(domain.path_methods)
            raise InputError(f"path={self._path_method} does not work in {domain.name}; use {methods}")
        for role in domain.roles:
            for leaf in self._get_machine(domain, role).leaves:
                domain.validate_route(cast(Game[object], game), leaf.route)
                domain.prepare(cast(Game[object], game), leaf.behaviours)

    def decide[State](
        self, game: Game[State], state: State, seed: int = 0, clock: Clock = NO_CLOCK
    ) -> Decision:
        domain, domain_game = find_domain(game), cast(Game[object], game)
        validate_decision_state(game, state)
        mover = domain.get_mover(domain_game, state)
        if mover.timestamp <= self._last_move:  # A new game, or an undo.
            self.restart()
        self._last_move = mover.timestamp
        if mover.order not in self._instances:
            self._instances[mover.order] = MachineInstance(
                self._get_machine(domain, mover.role), mover.label, get_random_bits(int(seed), 0) % 2**64
            )
        instance = self._instances[mover.order]
        view = domain.create_view(domain_game, state, instance.memory, instance.rng)
        view.path_method = self._path_method
        leaf = instance.select_leaf(view)
        blends, view.route = leaf.blends, leaf.route
        action = domain.select_action(view, blends[view.character_index % len(blends)])
        if action not in (legal_actions := list(game.actions(state))):
            raise ValueError(
                f"the behaviour of state {instance.mode!r} returned {action!r}, not one of {legal_actions}"
            )
        max_length = MAX_NOTE_LENGTH // len(self._instances) - len(", ")
        note = ", ".join(other.format_note(max_length) for _, other in sorted(self._instances.items()))
        return Decision(action, nodes=1 + view.nodes, note=note)

    def _get_machine(self, domain: GameDomain, role: str) -> Machine:
        machine: Machine | None = getattr(self, f"_{role}")
        return machine or load_machine(domain.roles[role], domain.name)


def _resolve_option(role: str, source: str | Machine | Tree, game_name: str) -> Machine:
    if callable(source):
        raise InputError(f"{role} cannot be a function; pass Machine({{'name': Mode(function)}})")
    if not isinstance(source, Machine | Tree):
        return load_machine(source, game_name)
    try:
        validate_for_game(source.find_errors, game_name)
    except InputError as error:
        raise InputError(f"{role}: {error}") from None
    return create_tree_machine(source) if isinstance(source, Tree) else source
