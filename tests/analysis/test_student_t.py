import pytest
from scipy.stats import t

from arena.analysis.student_t import compute_t_95


@pytest.mark.parametrize("degrees_of_freedom", [0, 1, 2, 3, 4, 5, 29, 30, 9999, 1_000_000])
def test_quantile_matches_scipy(degrees_of_freedom):
    expected = t.ppf(0.975, degrees_of_freedom)
    assert compute_t_95(degrees_of_freedom) == pytest.approx(expected, rel=1e-10, nan_ok=True)
