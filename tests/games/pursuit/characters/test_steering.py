import cmath
import math

import pytest
from arena.games.pursuit.characters import steering
from arena.games.pursuit.characters.steering import Vehicle

AT_REST = Vehicle(0, 0, max_speed=5)


def test_seek_and_flee_are_the_desired_velocity_minus_the_current_one():
    vehicle = Vehicle(1 + 1j, 2, max_speed=10)
    assert steering.seek(vehicle, 4 + 5j) == pytest.approx(4 + 8j)
    assert steering.flee(vehicle, 4 + 5j) == pytest.approx(-8 - 8j)
    assert steering.seek(vehicle, vehicle.position) == -2


@pytest.mark.parametrize(("distance", "expected_speed"), [(40, 5), (10, 5), (4, 2), (0, 0)])
def test_arrive_slows_linearly(distance, expected_speed):
    assert steering.arrive(AT_REST, distance, slowing_distance=10) == pytest.approx(expected_speed)


def test_wander_deviates_by_at_most_the_tangent_to_its_circle():
    deviations = [cmath.phase(steering.wander(AT_REST, angle / 100, radius=0.5)) for angle in range(629)]
    assert (min(deviations), max(deviations)) == pytest.approx((-math.pi / 6, math.pi / 6), abs=1e-3)


def test_pursue_leads_the_target_up_to_max_prediction():
    target = Vehicle(20, 3j, max_speed=3)
    assert steering.pursue(AT_REST, target) == pytest.approx(4 + 3j)
    assert steering.pursue(AT_REST, target, max_prediction=1) == pytest.approx(
        steering.seek(AT_REST, 20 + 3j)
    )


@pytest.mark.parametrize(
    ("velocity", "expected_time"), [(0, 4), (3j, 5), (-5, 2), (4, 20), (5, math.inf), (6j, math.inf)]
)
def test_intercept_time(velocity, expected_time):
    assert steering.compute_intercept_time(AT_REST, Vehicle(20, velocity, 6)) == pytest.approx(expected_time)


def test_dodge_leaves_the_line_of_the_pursuer_on_the_nearer_side():
    assert steering.dodge(AT_REST, Vehicle(-9 - 1j, 4, 4)) == pytest.approx(5j)
    assert steering.dodge(AT_REST, Vehicle(-9 + 1j, 4, 4)) == pytest.approx(-5j)


def test_evade_never_steers_towards_a_faster_head_on_pursuer():
    assert steering.evade(AT_REST, Vehicle(10, -8, max_speed=8)) == pytest.approx(-5)


@pytest.mark.parametrize(
    ("path", "expected_target"),
    [
        ([-9 + 1j, 9 + 1j], 4 + 1j),
        ([-9 + 1j, 1 + 1j, 1 + 1j, 1 + 9j], 1 + 4j),
        ([-9 + 1j, 2 + 1j], 2 + 1j),
        ([3j], 3j),
    ],
)
def test_follow_path_seeks_a_point_ahead_on_the_path(path, expected_target):
    assert steering.follow_path(AT_REST, path, lookahead=4) == pytest.approx(
        steering.seek(AT_REST, expected_target)
    )


def test_avoid_obstacles_takes_the_smallest_clear_turn():
    def cast_ray(direction):  # A wall along x = 4.
        return 4 / direction.real if direction.real > 0 else math.inf

    assert steering.avoid_obstacles(AT_REST, cast_ray, lookahead=3) == 0
    assert steering.avoid_obstacles(AT_REST, cast_ray, lookahead=5) == pytest.approx(
        cmath.rect(5, math.pi / 4)
    )


def test_blend_forces_is_the_weighted_mean_of_the_active_forces():
    assert steering.blend_forces([(1, 4), (3, 4j), (9, 0)]) == pytest.approx(1 + 3j)
    assert steering.blend_forces([(1, 0)]) == 0
