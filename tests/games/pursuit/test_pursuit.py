import json
import math
import sys
from pathlib import Path

import pytest
import shapely
from arena.games.pursuit import UNIT, Body, Pursuit, State, get_position
from arena.games.pursuit.collisions import is_blocked
from arena.games.pursuit.kinematics import Limits, apply_control
from hypothesis import given
from hypothesis import strategies as st

import arena

MAP_NAMES = ["open", "pillars", "walls"]
COAST = 4


def create_body(x, y, heading=0, speed=0):
    return Body(round(x * UNIT), round(y * UNIT), heading, round(speed * UNIT))


def format_map(boundary, *obstacles):
    return json.dumps(shapely.geometry.mapping(shapely.Polygon(boundary, obstacles)))


def list_corners(*bounds):
    return list(shapely.box(*bounds).exterior.coords)


@given(heading=st.integers(0, 359), speed=st.integers(0, 4000), action=st.integers(0, 8))
def test_controls_follow_their_names_and_trigonometry(heading, speed, action):
    steering, throttle = Pursuit().action_name(action).split("-")
    body = apply_control(Body(0, 0, heading, speed), Limits(4000, 500, 20), action)
    assert body.heading == (heading + {"left": 20, "straight": 0, "right": -20}[steering]) % 360
    assert body.speed == {"brake": max(speed - 500, 0), "coast": speed}.get(throttle, min(speed + 500, 4000))
    angle = math.radians(body.heading)
    assert math.dist(body[:2], (body.speed * math.cos(angle), body.speed * math.sin(angle))) < 1


@given(points=st.lists(st.tuples(st.integers(0, 100), st.integers(0, 60)), min_size=2, max_size=2))
def test_collisions_agree_with_shapely(points):
    game = Pursuit("pillars")
    move = shapely.MultiPoint(points).convex_hull
    start, end = ((x * UNIT, y * UNIT) for x, y in points)
    assert is_blocked(game.map.walls, start, end) == move.intersects(game.space.free_space.boundary)


@pytest.mark.parametrize("map_name", MAP_NAMES)
def test_movers_start_apart_and_stay_in_the_free_space(map_name, play_random_game):
    game = Pursuit(map_name, chaser_speed=30, chaser_acceleration=10)
    starts = [game.variant(seed).initial() for seed in range(30)]
    assert len(set(starts)) == 30
    assert all(math.dist(get_position(state.chaser), get_position(state.evader)) > 15 for state in starts)
    states = [*starts, *(state for seed in range(5) for state in play_random_game(game.variant(seed), seed))]
    points = [get_position(body) for state in states for body in state[:2]]
    assert shapely.contains_xy(game.space.free_space, points).all()


def test_seed_fixes_the_start():
    game = Pursuit(seed=7)
    assert game.variant(1) is game
    assert game.initial() == Pursuit().variant(7).initial()


def test_fast_mover_stops_at_a_thin_wall():
    state = State(create_body(20, 30, speed=10), create_body(90, 5), 0, 0)
    assert Pursuit("walls", chaser_speed=10).play(state, COAST).chaser == create_body(20, 30)


@pytest.mark.parametrize("ply", [0, 1])
@pytest.mark.parametrize(("offset", "expected_caught"), [(1.5, 1), (1.501, 0)])
def test_capture_is_tested_along_the_whole_move(ply, offset, expected_caught):
    bodies = [create_body(10, 30, speed=20), create_body(20, 30 + offset)]
    game = Pursuit("open", chaser_speed=20, evader_speed=20)
    state = game.play(State(bodies[ply], bodies[1 - ply], ply, 0), COAST)
    assert state.caught == game.is_over(state) == expected_caught


@pytest.mark.parametrize(("map_name", "expected_caught"), [("open", 1), ("walls", 0)])
def test_wall_prevents_a_capture(map_name, expected_caught):
    state = State(create_body(23.9, 30), create_body(25.1, 30), 0, 0)
    assert Pursuit(map_name).play(state, COAST).caught == expected_caught


@pytest.mark.parametrize("action", range(9))
def test_chaser_at_top_speed_overshoots_an_evader_at_its_side(action):
    game, state = Pursuit("open"), State(create_body(40, 30, speed=4), create_body(42, 34), 0, 0)
    for _ in range(3):
        state = game.play(game.play(state, action), COAST)
        assert not state.caught
    assert state.chaser.x > state.evader.x


def test_evader_wins_at_the_move_limit():
    game = Pursuit(move_limit=2)
    state = game.initial()
    for _ in range(4):
        assert not game.is_over(state)
        state = game.play(state, COAST)
    assert game.is_over(state)
    assert (game.reward(state, 1), game.score(state, 1)) == (1, 2)


def test_default_weights_beat_random_in_both_seats():
    game = Pursuit().interpreted()
    results = arena.run(game, ["alphabeta:depth=1", "random"], rounds=3, seed=0, workers=1)
    assert results.standings().set_index("agent").loc["random", "losses"] == 6


def test_built_in_map_plays_without_shapely(monkeypatch, play_random_game):
    for name in [name for name in sys.modules if name.startswith(("shapely", "arena.paths"))]:
        monkeypatch.setitem(sys.modules, name, None)
    game = Pursuit(move_limit=3).variant(1)
    state = play_random_game(game, 0)[-1]
    assert len(game.draw_shapes(state).static_shapes) == 5


def test_geojson_map_is_stored_with_the_run(write_file):
    x, y = 500_000, 4_000_000
    boundary, obstacle = list_corners(x, y, x + 50, y + 40), list_corners(x + 9, y + 9, x + 30, y + 20)
    path = write_file("yard.geojson", format_map(boundary, obstacle))
    game = f"pursuit:map={path},move_limit=3"
    directory = arena.run(game, {"a": "random", "b": "random"}, rounds=1, workers=1).directory
    (Path(path)).unlink()
    first, second = arena.load(directory).replays([0, 1])
    assert first.states[0] == second.states[0]
    assert first.game.space.free_space.area == 50 * 40 - 21 * 11


@pytest.mark.parametrize(
    ("boundary", "message"),
    [
        (list_corners(4.35, 50.84, 4.36, 50.85), "lengths, not degrees"),
        (list_corners(0, 0, 2e6, 10), "at most 1,000,000"),
        (list_corners(0, 0, 100, 0.0001), "narrower than the precision"),
        (shapely.Point(0, 0).buffer(100, quad_segs=1300).exterior.coords, "5,200 edges"),
    ],
)
def test_unplayable_map_is_refused(write_file, boundary, message):
    with pytest.raises(arena.InputError, match=message):
        Pursuit(write_file("map.geojson", format_map(boundary)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("map=pilars", "did you mean 'pillars'"),
        ("chaser_turn=0", "chaser_turn must be from 1 to 180"),
        ("evader_speed=-1", "evader_speed must be from 0.01"),
    ],
)
def test_invalid_option_is_refused(options, message):
    with pytest.raises(arena.InputError, match=message):
        arena.make_game(f"pursuit:{options}")


def test_text_shows_positions_and_headings():
    text = Pursuit("open").render(State(create_body(20, 50, 0, 1.5), create_body(80, 10, 180), 3, 0))
    assert text.index("C>") < text.index("<E")
    assert "chaser at (20.0, 50.0), heading 0, speed 1.5" in text
