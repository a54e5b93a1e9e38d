"""The rules of the pursuit. Seat 0 is the chaser, and seat 1 the evader."""

import copy
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Self

import numpy as np
from numpy.typing import NDArray

from arena.core.drawing import Drawing
from arena.core.game import Game
from arena.errors import InputError, check_range

from .collisions import find_closest_point, get_squared_distance, is_blocked
from .display import WALL_COLOUR, draw_state, format_body, format_map
from .features import Features, compute_features, encode_body
from .kinematics import ACTION_COUNT, STEERING_NAMES, THROTTLE_NAMES, Limits, apply_control
from .maps import load_map
from .starts import SEPARATION, sample_start
from .state import CHASER, UNIT, Body, State, get_body

if TYPE_CHECKING:
    from arena.paths import PolygonSpace

MIN_LENGTH, MAX_LENGTH = 0.01, 1000
"""The range of speeds, accelerations and the capture radius, within which every product fits in 64 bits."""


class Pursuit(Game[State]):
    """A fast chaser must catch an agile evader among polygon obstacles, before the move limit.

    Lengths are in the map's units, from 0.01 to 1,000. Turns are in degrees, from 1 to 180.

    Args:
        map: ``open``, ``pillars``, ``walls``, or the path of a GeoJSON file.
        move_limit: The number of moves by each seat after which the evader wins, from 1 to 10,000.
        capture_radius: The distance within which the evader is caught, unless a wall is in between.
        chaser_speed: The length of the chaser's longest move.
        chaser_acceleration: The change of the chaser's speed in one move.
        chaser_turn: The change of the chaser's heading in one move.
        evader_speed: The length of the evader's longest move.
        evader_acceleration: The change of the evader's speed in one move.
        evader_turn: The change of the evader's heading in one move.
        seed: The seed of the start positions. If it is None, each `variant` has different ones.

    Raises:
        InputError: The map is unknown, invalid or too small for `capture_radius`, or an option is out of
            range.
    """

    action_count = ACTION_COUNT
    compiled = True
    weights = {
        "distance": -1.0,
        "predicted_distance": -0.5,
        "facing": 1.5,
        "chaser_speed": 0.5,
        "evader_speed": -1.0,
        "chaser_blocked": -0.5,
        "evader_blocked": 1.0,
        "out_of_sight": -1.0,
    }
    observation_range = (-1, 1)
    background = WALL_COLOUR

    def __init__(
        self,
        map: Annotated[str, "open, pillars, walls, or a GeoJSON file"] = "pillars",
        *,
        move_limit: Annotated[int, "moves by each seat until the evader wins"] = 60,
        capture_radius: Annotated[float, "in the map's units"] = 1.5,
        chaser_speed: Annotated[float, "the longest move"] = 4.0,
        chaser_acceleration: Annotated[float, "change of speed in a move"] = 0.5,
        chaser_turn: Annotated[int, "degrees in a move"] = 20,
        evader_speed: Annotated[float, "the longest move"] = 3.0,
        evader_acceleration: Annotated[float, "change of speed in a move"] = 1.0,
        evader_turn: Annotated[int, "degrees in a move"] = 45,
        seed: Annotated[int | None, "fixes the start positions for every game"] = None,
    ) -> None:
        check_range("move_limit", move_limit, 1, 10_000)
        self.move_limit = move_limit
        self.capture_radius = _convert_length("capture_radius", capture_radius)
        self.chaser_limits = _create_limits("chaser", chaser_speed, chaser_acceleration, chaser_turn)
        self.evader_limits = _create_limits("evader", evader_speed, evader_acceleration, evader_turn)
        self.map = load_map(str(map))
        if SEPARATION * self.map.diagonal <= self.capture_radius:
            raise InputError(
                f"map {map} measures {self.map.width / UNIT:g} by {self.map.height / UNIT:g}, which is too "
                f"small for capture_radius={capture_radius:g}; its coordinates must be lengths, not degrees"
            )
        self._has_variants = seed is None
        self._start = sample_start(self.map, seed or 0)

    @property
    def space(self) -> PolygonSpace:
        """The region in which the movers play, in the map's units. It needs the extra ``geometry``."""
        return self.map.space

    def get_limits(self, seat: int) -> Limits:
        """Look up what a seat can do in one move.

        Args:
            seat: `CHASER` or `EVADER`.

        Returns:
            The limits, with fixed-point lengths.
        """
        return self.chaser_limits if seat == CHASER else self.evader_limits

    def variant(self, seed: int) -> Self:
        if not self._has_variants:
            return self
        game = copy.copy(self)
        game._has_variants, game._start = False, sample_start(self.map, seed)
        return game

    def initial(self) -> State:
        return self._start

    def player(self, state: State) -> int:
        return state.ply % 2

    def actions(self, state: State) -> Iterator[int]:
        for action in range(0 if self.is_over(state) else ACTION_COUNT):
            yield action

    def play(self, state: State, action: int) -> State:
        seat = self.player(state)
        body, other = get_body(state, seat), get_body(state, 1 - seat)
        moved = apply_control(body, self.get_limits(seat), action)
        if is_blocked(self.map.walls, (body.x, body.y), (moved.x, moved.y)):
            moved = Body(body.x, body.y, moved.heading, 0)
        caught = int(self._is_capture(body, moved, other))
        if seat == CHASER:
            return State(moved, other, state.ply + 1, caught)
        return State(other, moved, state.ply + 1, caught)

    def _is_capture(self, body: Body, moved: Body, other: Body) -> bool:
        """Whether the closest approach to `other` is within the radius, with no wall in between."""
        target = other.x, other.y
        closest = find_closest_point((body.x, body.y), (moved.x, moved.y), target)
        is_in_range = get_squared_distance(closest, target) <= self.capture_radius * self.capture_radius
        return is_in_range and not is_blocked(self.map.walls, closest, target)

    def is_over(self, state: State) -> bool:
        return state.caught == 1 or state.ply >= 2 * self.move_limit

    def reward(self, state: State, seat: int) -> int:
        return 1 if (seat == CHASER) == (state.caught == 1) else -1

    def score(self, state: State, seat: int) -> int:
        """The evader scores 1 for each of its moves that it survives, and the chaser loses as much."""
        survived_moves = (state.ply - state.caught) // 2
        return -survived_moves if seat == CHASER else survived_moves

    def features(self, state: State, seat: int) -> Features:
        sign = 1 if seat == CHASER else -1
        return compute_features(self.map.walls, state, self.chaser_limits, self.evader_limits, sign)

    def search_depth(self, state: State) -> int:
        return 4

    def observe(self, state: State, seat: int) -> NDArray[np.float32]:
        """Return a row for the seat and one for its opponent: `encode_body`, the seat and the time used."""
        rows = np.empty((2, 14), np.float32)
        for row in range(2):
            mover = (seat + row) % 2
            body, other = get_body(state, mover), get_body(state, 1 - mover)
            for index, value in enumerate(encode_body(self.map, body, self.get_limits(mover), other)):
                rows[row, index] = value
            rows[row, 12], rows[row, 13] = mover, state.ply / (2 * self.move_limit)
        return rows

    def draw_shapes(self, state: State) -> Drawing:
        return draw_state(self.map, state, self.capture_radius)

    def render(self, state: State) -> str:
        bodies = format_body("chaser", state.chaser), format_body("evader", state.evader)
        progress = f"move {(state.ply + 1) // 2} of {self.move_limit}{', caught' if state.caught else ''}"
        return "\n".join([*format_map(self.map, state), *bodies, progress])

    def action_name(self, action: int) -> str:
        steering, throttle = divmod(action, 3)
        return f"{STEERING_NAMES[steering]}-{THROTTLE_NAMES[throttle]}"


def _convert_length(option_name: str, length: float) -> int:
    check_range(option_name, length, MIN_LENGTH, MAX_LENGTH)
    return round(length * UNIT)


def _create_limits(mover_name: str, speed: float, acceleration: float, turn: int) -> Limits:
    check_range(f"{mover_name}_turn", turn, 1, 180)
    return Limits(
        _convert_length(f"{mover_name}_speed", speed),
        _convert_length(f"{mover_name}_acceleration", acceleration),
        turn,
    )
