"""A character's view of the pursuit when it is to move."""

import cmath
import math
import random

from ...characters.domain import CharacterView, Memory
from ..kinematics import Limits
from ..rules import Pursuit
from ..state import UNIT, Body, State, get_body, get_position
from .navigation import get_navigator
from .steering import Vector, Vehicle


class View(CharacterView):
    """The argument of conditions and behaviours. Lengths are in the map's units.

    Args:
        game: The game in progress.
        state: A state in which this character is to move.
        memory: The character's private storage, which persists for one game.
        rng: The character's seeded random number generator.

    Attributes:
        vehicle: This character's position, velocity, maximum speed and heading.
        enemy: The same for its opponent.
        acceleration: The greatest change of this character's speed in one move.
    """

    def __init__(self, game: Pursuit, state: State, memory: Memory, rng: random.Random) -> None:
        super().__init__(memory, rng)
        self.game, self.state, self.seat = game, state, game.player(state)
        self.vehicle, self.enemy = (
            create_vehicle(get_body(state, seat), game.get_limits(seat))
            for seat in (self.seat, 1 - self.seat)
        )
        self.acceleration = game.get_limits(self.seat).acceleration / UNIT
        self.navigator = get_navigator(game.map)

    @property
    def sees_enemy(self) -> bool:
        """Whether the enemy is in line of sight."""
        return self.navigator.line_of_sight(self.vehicle.position, self.enemy.position)

    @property
    def enemy_distance(self) -> float:
        """The straight-line distance to the enemy."""
        return abs(self.enemy.position - self.vehicle.position)

    @property
    def enemy_angle(self) -> float:
        """The degrees between the heading and the direction to the enemy: 0 ahead, and 180 behind."""
        offset = self.enemy.position - self.vehicle.position
        return abs(math.degrees(cmath.phase(offset / self.vehicle.heading)))

    @property
    def speed(self) -> float:
        """The length of this character's last move."""
        return get_body(self.state, self.seat).speed / UNIT

    @property
    def enemy_speed(self) -> float:
        """The length of the enemy's last move."""
        return get_body(self.state, 1 - self.seat).speed / UNIT

    @property
    def obstacle_distance(self) -> float:
        """The distance to the first wall straight ahead."""
        return self.cast_ray(self.vehicle.heading)

    @property
    def moves_left(self) -> int:
        """The number of this character's moves until the move limit, including this one."""
        return self.game.move_limit - self.state.ply // 2

    def cast_ray(self, direction: Vector) -> float:
        """Measure the free distance from this character.

        Args:
            direction: A unit vector.

        Returns:
            The distance to the first wall along `direction`.
        """
        return self.navigator.cast_ray(self.vehicle.position, direction)

    def plan_path(self, goal: Vector) -> list[Vector]:
        """Search for the shortest path from this character, and add the expanded nodes to `nodes`.

        Args:
            goal: The destination. If it is in an obstacle, the path leads to the nearest free point first.

        Returns:
            The points of the path. Each bend is up to one move away from its obstacle.

        Raises:
            InputError: The extra ``geometry`` is not installed.
        """
        route = self.navigator.plan_path(self.vehicle.position, goal, clearance=self.vehicle.max_speed)
        self.nodes += route.nodes
        return route.path


def create_vehicle(body: Body, limits: Limits) -> Vehicle:
    """Convert a fixed-point body to the map's units."""
    heading = cmath.rect(1, math.radians(body.heading))
    return Vehicle(
        complex(*get_position(body)), heading * body.speed / UNIT, limits.max_speed / UNIT, heading
    )
