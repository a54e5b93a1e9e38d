import numpy as np
import pytest

from arena import InputError
from arena.analysis.sprt import SequentialTest, compute_log_likelihood_ratio, estimate_elo


@pytest.mark.parametrize(
    ("counts", "expected"), [([96, 111, 136], (40.70, 30.43)), ([34, 54, 63, 64, 75], (55.58, 27.65))]
)
def test_elo_estimate_matches_fastchess(counts, expected):
    assert estimate_elo(counts) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("counts", "llr"), [([21184, 40708, 21404], -1.57), ([223, 9863, 21279, 10037, 246], -3.07)]
)
def test_log_likelihood_ratio_matches_fastchess(counts, llr):
    assert compute_log_likelihood_ratio(counts, 0.5, 2.5) == pytest.approx(llr, abs=0.01)


@pytest.mark.parametrize(("lead", "wrong_verdict"), [(0, "better"), (80, "not better")])
def test_sequential_test_has_its_nominal_error_rates(simulate_pairs, lead, wrong_verdict):
    rng, verdicts = np.random.default_rng(2), []
    for _ in range(400):
        test = SequentialTest(0, 80, 0.05, 0.05)
        for pair_index, pair in enumerate(simulate_pairs(rng, lead, 1000, 0.2, True)):
            test.add_pair(int(2 * pair.sum()), pair_index)
            if test.is_finished:
                break
        verdicts.append(test.verdict)
    assert "undecided" not in verdicts
    assert 0.01 < verdicts.count(wrong_verdict) / 400 < 0.07


@pytest.mark.parametrize("counts", [[1, 2], [-1, 2, 3]])
def test_invalid_counts_are_refused(counts):
    with pytest.raises(InputError, match="counts must be"):
        estimate_elo(counts)
    with pytest.raises(InputError, match="counts must be"):
        compute_log_likelihood_ratio(counts, 0, 20)
