import math
import random
from itertools import groupby

import pytest
from arena.games.characters import Characters, Machine, Mode, load_machine
from arena.games.pursuit import Pursuit
from arena.games.pursuit.characters import View, steering
from arena.games.pursuit.characters.control import select_control
from arena.games.pursuit.state import CHASER, EVADER, UNIT, Body, State, get_position

from arena.errors import InputError

shapely = pytest.importorskip("shapely")

OPEN, WALLS = Pursuit("open"), Pursuit("walls", move_limit=400)
BRAKE = 3


def create_body(x, y, heading=0, speed=0):
    return Body(x * UNIT, y * UNIT, heading, speed * UNIT)


def create_view(game, chaser, evader):
    return View(game, State(chaser, evader, 0, 0), {}, random.Random(0))


def create_machine(behaviour, route=()):
    return Machine({"only": Mode(behaviour, route=route)}, game="pursuit")


def play_game(game, state, agent, is_evader_still=False):
    """Return the states of a game, and the total of its decisions' nodes."""
    agent.prepare(game)
    states, node_count = [state], 0
    while not game.is_over(state):
        if is_evader_still and game.player(state) == EVADER:
            action = BRAKE
        else:
            decision = agent.decide(game, state, seed=state.chaser.x)
            action, node_count = decision.action, node_count + decision.nodes
        state = game.play(state, action)
        states.append(state)
    return states, node_count


def trace_chaser(machine, move_count, map_name="walls"):
    """Return the chaser's positions in a game whose evader waits in a corner."""
    game = Pursuit(map_name, move_limit=move_count, capture_radius=0.01)
    start = State(create_body(10, 30), create_body(99, 1), 0, 0)
    states, _ = play_game(game, start, Characters(chaser=machine), is_evader_still=True)
    return [get_position(state.chaser) for state in states[::2]]


def test_senses():
    view = create_view(WALLS, create_body(20, 30, speed=2), create_body(26, 38, speed=1))
    assert (view.enemy_distance, view.obstacle_distance) == pytest.approx((10, 4))
    assert view.enemy_angle == pytest.approx(math.degrees(math.atan2(8, 6)))
    assert (view.speed, view.enemy_speed, view.moves_left, view.sees_enemy) == (2, 1, 400, False)


def test_line_of_sight_agrees_with_shapely():
    game = Pursuit("pillars")
    starts = [game.variant(seed).initial() for seed in range(50)]
    expected = [game.space.line_of_sight(*map(get_position, start[:2])) for start in starts]
    assert [create_view(game, *start[:2]).sees_enemy for start in starts] == expected
    assert len(set(expected)) == 2


@pytest.mark.parametrize(
    ("speed", "force", "expected_control"),
    [
        (2, 0, "straight-coast"),
        (2, 2, "straight-accelerate"),
        (2, -2, "straight-brake"),
        (2, 1 + 2j, "left-accelerate"),
        (0, -4 - 1j, "right-brake"),
    ],
)
def test_the_control_is_the_nearest_to_the_force(speed, force, expected_control):
    view = create_view(OPEN, create_body(50, 30, speed=speed), create_body(5, 5))
    assert OPEN.action_name(select_control(view, force)) == expected_control


def test_arrive_stops_at_its_target():
    positions = trace_chaser(create_machine("arrive", [(70, 40)]), 60, "open")
    assert positions[-1] == positions[-2] == pytest.approx((70, 40), abs=1)


def test_follow_path_visits_each_waypoint_in_order_around_walls():
    route = [(50, 30), (90, 50), (90, 12)]
    visits = [
        index
        for position in trace_chaser(create_machine("follow_path", route), 130)
        for index, point in enumerate(route)
        if math.dist(position, point) <= 4
    ]
    assert [index for index, _ in groupby(visits)][:4] == [0, 1, 2, 0]


def test_sweep_sees_the_whole_map():
    positions, space = trace_chaser("sweep", 150), WALLS.space
    points = [(x + 0.5, y + 0.5) for x in range(1, 100, 7) for y in range(1, 60, 7)]
    assert all(
        any(space.line_of_sight(point, position) for position in positions)
        for point in points
        if shapely.intersects_xy(space.free_space, *point)
    )


def test_the_default_chaser_goes_around_a_wall_and_counts_its_search():
    start = State(create_body(22, 30), create_body(28, 30), 0, 0)
    states, node_count = play_game(WALLS, start, Characters(), is_evader_still=True)
    move_count = len(states) // 2
    assert states[-1].caught
    assert move_count < 50
    assert node_count > move_count


@pytest.mark.parametrize(("chaser", "evader"), [("hunter", "dodger"), ("seek", "flee"), ("wander", "evade")])
def test_characters_do_not_stall_at_walls(chaser, evader):
    for seed in range(3):
        game = Pursuit("walls", seed=seed)
        states, _ = play_game(game, game.initial(), Characters(chaser=chaser, evader=evader))
        for seat in (CHASER, EVADER):
            positions = [get_position(state[seat]) for state in states[::2]]
            for index in range(len(positions) - 15):
                assert max(math.dist(positions[index], other) for other in positions[index : index + 15]) > 2


def test_prediction_catches_sooner_than_seeking():
    def count_plies(chaser):
        games = [Pursuit(seed=seed) for seed in range(15)]
        agent = Characters(chaser=chaser)
        return sum(play_game(game, game.initial(), agent)[0][-1].ply for game in games)

    assert count_plies("pursue") < count_plies("seek")


@pytest.mark.parametrize(("weight", "expected_steering"), [(9, "left"), (0.1, "straight")])
def test_a_users_function_is_blended_by_weight(weight, expected_steering):
    def head_north(view):
        return steering.seek(view.vehicle, view.vehicle.position + 1j)

    agent = Characters(chaser=create_machine({"seek": 1, head_north: weight}))
    decision = agent.decide(OPEN, State(create_body(20, 30, speed=2), create_body(80, 30), 0, 0))
    assert OPEN.action_name(decision.action).startswith(expected_steering)
    assert decision.note == "chaser: only"


@pytest.mark.parametrize("force", [(1, 0), None, complex("nan")])
def test_an_invalid_force_is_an_error(force):
    with pytest.raises(ValueError, match="not a finite force"):
        Characters(chaser=create_machine(lambda view: force)).decide(OPEN, OPEN.initial())


def test_a_waypoint_in_an_obstacle_is_an_error():
    with pytest.raises(InputError, match="inside obstacle 0"):
        Characters(evader=create_machine("follow_path", [(24.5, 30)])).prepare(WALLS)


@pytest.mark.parametrize("text", ["2.5*pursue+avoid", "2.5 Pursue + 1 avoid", "1.5pursue+avoid+pursue"])
def test_a_blend_is_parsed_from_text(text):
    assert load_machine(text).leaves[0].blends == [{"pursue": 2.5, "avoid": 1}]


@pytest.mark.parametrize(
    ("text", "expected_message"), [("pursue+avod", "avoid"), ("-1*pursue+avoid", "weight of 'pursue'")]
)
def test_an_invalid_blend_is_an_error(text, expected_message):
    with pytest.raises(InputError, match=expected_message):
        Characters(chaser=text)


def test_a_custom_behaviour_receives_its_route():
    def seek_waypoint(view):
        return steering.arrive(view.vehicle, complex(*view.route[0]), slowing_distance=10)

    positions = trace_chaser(create_machine(seek_waypoint, [(40, 30)]), 40, "open")
    assert math.dist(positions[-1], (40, 30)) < 2
