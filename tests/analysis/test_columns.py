import pytest

import arena
from arena import analysis


@pytest.mark.parametrize("function", [analysis.compute_standings, analysis.count_forfeits])
def test_results_in_place_of_a_table_are_refused(function, repository):
    with pytest.raises(arena.InputError, match=r"such as results\.games, not a Results"):
        function(arena.load(repository / "results/reference"))
