import random
from itertools import groupby

import numpy as np
import pytest
from arena.games.characters.noise import FilteredChoice, sample_perlin_noise, sample_reaction_delay


def test_reaction_delays_are_gaussian():
    rng = random.Random(0)
    delays = [sample_reaction_delay(rng, 10, 2) for _ in range(5000)]
    assert (np.mean(delays), np.std(delays)) == pytest.approx((10, 2), abs=0.1)
    assert min(sample_reaction_delay(rng, 0, 5) for _ in range(50)) == 0


def test_filtered_choices_are_uniform_without_streaks():
    choose = FilteredChoice("ab", random.Random(0))
    samples = "".join(choose() for _ in range(5000))
    assert max(len(list(run)) for _, run in groupby(samples)) == 2
    assert "ababab" not in samples
    assert samples.count("a") == pytest.approx(2500, abs=100)


def test_perlin_noise_is_smooth_bounded_and_seeded():
    noise = np.array([sample_perlin_noise(1, time / 100) for time in range(5000)])
    assert 0.5 < np.abs(noise).max() <= 1
    assert np.abs(np.diff(noise)).max() < 0.03
    assert sample_perlin_noise(1, 0.5) != sample_perlin_noise(2, 0.5)
