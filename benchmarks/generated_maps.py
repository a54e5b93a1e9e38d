"""Seeded 512 x 512 maps in the manner of the Moving AI sets of mazes, random obstacles and game terrain."""

import numpy as np
from scipy import ndimage

from arena.paths import Scenario, distance_field

SIZE = 512
QUERIES_PER_START = 4


def generate_maze(rng, corridor_width):
    """Return a maze without cycles, whose walls are one cell thick, by randomised depth-first search."""
    room_count = -(-(SIZE - 1) // (corridor_width + 1))
    is_open = np.zeros((2 * room_count + 1, 2 * room_count + 1), bool)
    is_open[1, 1], stack = True, [(1, 1)]
    while stack:
        x, y = stack[-1]
        unvisited = [
            (u, v)
            for u, v in ((x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2))
            if 0 < u < len(is_open) and 0 < v < len(is_open) and not is_open[v, u]
        ]
        if unvisited:
            u, v = unvisited[rng.integers(len(unvisited))]
            is_open[v, u] = is_open[(y + v) // 2, (x + u) // 2] = True
            stack.append((u, v))
        else:
            stack.pop()
    widths = np.resize([1, corridor_width], len(is_open))
    return is_open.repeat(widths, 0).repeat(widths, 1)[:SIZE, :SIZE]


def generate_random_obstacles(rng, density):
    return rng.random((SIZE, SIZE)) >= density


def generate_terrain(rng, feature_size):
    """Return open ground with irregular obstacles, and cliffs along a contour that have narrow gaps."""

    def generate_noise(scale):
        octaves = [ndimage.gaussian_filter(rng.normal(size=(SIZE, SIZE)), scale / 4**n) for n in range(2)]
        return sum(octave / octave.std() / 5**n for n, octave in enumerate(octaves))

    is_high = generate_noise(2 * feature_size) > 0
    is_cliff = ndimage.binary_dilation(is_high, iterations=5) & ~is_high
    is_gap = generate_noise(feature_size / 2) > 1.2
    return (generate_noise(feature_size) < 0.7) & (~is_cliff | is_gap)


def generate_maps(seed=2027):
    """Yield the name and the open cells of each map. Only the largest connected area stays open."""
    for name, generate, parameters in (
        ("maze, corridor width {}", generate_maze, (1, 4, 16)),
        ("random, {:.0%} obstacles", generate_random_obstacles, (0.1, 0.25, 0.4)),
        ("terrain, feature size {}", generate_terrain, (10, 20)),
    ):
        for parameter in parameters:
            labels, _ = ndimage.label(generate(np.random.default_rng(seed), parameter))
            yield f"generated {name.format(parameter)}", labels == 1 + np.bincount(labels.flat)[1:].argmax()


def generate_scenarios(grid, count, seed=2027):
    """Return about `count` scenarios. As in a Moving AI file, their lengths are spread uniformly."""
    rng, scenarios = np.random.default_rng(seed), []
    points = np.argwhere(grid.open)[:, ::-1]
    for start in rng.choice(points, max(1, count // QUERIES_PER_START)).tolist():
        lengths = distance_field(grid, start)[grid.open]
        for length in rng.uniform(4, lengths.max(), QUERIES_PER_START):
            index = np.abs(lengths - length).argmin()
            scenarios.append(Scenario(tuple(start), tuple(points[index].tolist()), lengths[index].item()))
    return scenarios
