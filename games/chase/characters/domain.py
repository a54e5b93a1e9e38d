"""The chase's roles, senses and behaviours, as the `characters` agent uses them."""

import random
from collections.abc import Sequence
from importlib.resources import files
from typing import cast

from arena.paths import METHODS
from arena.paths.grid import Point

from ...characters.domain import Blend, Domain, Memory, Mover, Waypoints
from ..rules import Chase
from ..state import HIDDEN, State
from .behaviours import BEHAVIOURS
from .view import View


class ChaseDomain(Domain[Chase, State, View]):
    """The domain of the chase, in which a behaviour returns an action."""

    name = "chase"
    game_class = Chase
    roles = {"runner": "forager", "ghosts": "pack"}
    boolean_senses = ("scared", "sees_enemy")
    numeric_senses = (
        "enemy_distance",
        "prey_distance",
        "post_distance",
        "food_left",
        "capsule_moves",
        "time",
    )
    behaviours = BEHAVIOURS
    route_behaviours = ("patrol",)
    is_continuous = False
    path_methods = tuple(method for method in METHODS if method != "jps")  # A maze is 4-connected.
    machine_directory = files(__package__) / "machines"

    def get_mover(self, game: Chase, state: State) -> Mover:
        role, label = ("ghosts", f"ghost {state.turn}") if state.turn else ("runner", "runner")
        return Mover(state.turn, role, label, (state.moves, state.turn or game.ghost_count + 1))

    def create_view(self, game: Chase, state: State, memory: Memory, rng: random.Random) -> View:
        view = View(game, game.mask_state(state, game.player(state)), memory, rng)
        # The cell where the runner was last seen is remembered until this character gets there.
        if view.state.runner != HIDDEN:
            memory["last_seen_runner_cell"] = view.state.runner
        elif memory.get("last_seen_runner_cell") == view.cell:
            del memory["last_seen_runner_cell"]
        return view

    def select_action(self, view: View, blend: Blend) -> int:
        (behaviour,) = blend
        action = cast(int, (BEHAVIOURS[behaviour] if isinstance(behaviour, str) else behaviour)(view))
        view.memory |= {"previous_cell": view.cell, "previous_runner_cell": view.state.runner}
        return action

    def validate_route(self, game: Chase, route: Waypoints) -> None:
        view = View(game, game.initial(), {}, random.Random(0))
        for point in cast(Sequence[Point], route):
            view.get_cell(point)


DOMAIN = ChaseDomain()
