import gymnasium
import numpy as np
from arena.games.pursuit import Pursuit
from arena.games.pursuit.display import CHASER_TRAIL_COLOUR
from PIL import ImageColor

from arena import Circle, Drawing, Line, Polygon, TrailPoint
from arena.rendering.animation import Animation
from arena.rendering.drawings import TRAIL_LENGTH

RED, GREEN, BLUE, BLACK, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0), (255, 255, 255)


class MovingDisc:
    """A state is the disc's x coordinate. One unit is one pixel."""

    background = "white"

    def draw_shapes(self, x):
        return Drawing(
            (0, 0, 640, 100),
            shapes=(Circle((x, 80), 4, "red"), Circle((600, 50), 20, "red", filled=False)),
            static_shapes=(Polygon(((0, 0), (40, 0), (0, 40)), "lime"), Line(((50, 10), (90, 10)), "black")),
            trail_points=(TrailPoint((x, 80), "blue"),),
        )


def test_shapes_are_drawn_with_the_y_axis_up():
    image = Animation(MovingDisc()).render_frame(100)
    assert image.size == (640, 100)
    expected = {(100, 20): RED, (5, 95): GREEN, (70, 90): BLACK, (600, 50): WHITE, (581, 50): RED}
    assert {pixel: image.getpixel(pixel) for pixel in expected} == expected


def test_trail_spans_the_latest_states_and_ignores_a_repeated_one():
    animation = Animation(MovingDisc())
    for x in (0, 100, *range(200, 199 + TRAIL_LENGTH), 198 + TRAIL_LENGTH):
        image = animation.render_frame(x)
    assert [image.getpixel((x, 20)) for x in (50, 150)] == [WHITE, BLUE]


def test_environment_draws_trails_until_a_reset():
    env = gymnasium.make("arena/Pursuit-v0", game=Pursuit("open").interpreted(), render_mode="rgb_array")
    env.reset(seed=0)
    frames = [env.render()]
    for _ in range(6):
        env.step(2)
        frames.append(env.render())
    first_count, *_, last_count = (
        (frame == ImageColor.getrgb(CHASER_TRAIL_COLOUR)).all(axis=2).sum() for frame in frames
    )
    assert last_count > first_count
    env.reset(seed=0)
    assert np.array_equal(env.render(), frames[0])
