"""The pursuit's roles, senses and behaviours, as the `characters` agent sees them."""

import cmath
import random
from collections.abc import Collection
from importlib.resources import files
from importlib.util import find_spec

from arena.errors import prefix_errors

from ...characters.domain import Behaviour, Blend, Domain, Memory, Mover, Waypoints
from ...characters.leaf import get_name
from ..rules import Pursuit
from ..state import State
from .behaviours import BEHAVIOURS
from .control import select_control
from .navigation import get_navigator
from .steering import Vector, blend_forces
from .view import View


class PursuitDomain(Domain[Pursuit, State, View]):
    """A behaviour returns a steering force, and the action is the control nearest to their blend."""

    name = "pursuit"
    game_class = Pursuit
    roles = {"chaser": "hunter", "evader": "dodger"}
    boolean_senses = ("sees_enemy",)
    numeric_senses = (
        "enemy_distance",
        "enemy_angle",
        "enemy_speed",
        "speed",
        "obstacle_distance",
        "moves_left",
        "time",
    )
    behaviours = BEHAVIOURS
    route_behaviours = ("follow_path", "arrive")
    is_continuous = True
    machine_directory = files(__package__) / "machines"

    def get_mover(self, game: Pursuit, state: State) -> Mover:
        seat = game.player(state)
        role = list(self.roles)[seat]
        return Mover(order=seat, role=role, label=role, timestamp=(state.ply,))

    def create_view(self, game: Pursuit, state: State, memory: Memory, rng: random.Random) -> View:
        return View(game, state, memory, rng)

    def select_action(self, view: View, blend: Blend) -> int:
        weighted_forces = [(weight, _compute_force(behaviour, view)) for behaviour, weight in blend.items()]
        return select_control(view, blend_forces(weighted_forces))

    def validate_route(self, game: Pursuit, route: Waypoints) -> None:
        for point in route:
            with prefix_errors("a route's waypoint"):
                game.space.locate_point(point)

    def prepare(self, game: Pursuit, behaviours: Collection[str | Behaviour]) -> None:
        navigator = get_navigator(game.map)
        may_plan = any(map(callable, behaviours)) and find_spec("shapely")
        if may_plan or "follow_path" in behaviours or "sweep" in behaviours:
            navigator.prepare_planning()
        if "sweep" in behaviours:
            _ = navigator.patrol_route


def _compute_force(behaviour: str | Behaviour, view: View) -> Vector:
    force = (BEHAVIOURS[behaviour] if isinstance(behaviour, str) else behaviour)(view)
    if not isinstance(force, complex | float | int) or not cmath.isfinite(force):
        raise ValueError(
            f"the behaviour {get_name(behaviour)!r} returned {force!r}, not a finite force `complex(x, y)`"
        )
    return force


DOMAIN = PursuitDomain()
