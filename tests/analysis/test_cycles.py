from itertools import combinations

from arena.analysis import aggregate_games, compute_crosstable, find_cycles

WIN = (1, 1)


def test_only_intransitive_results_form_cycles(make_games):
    aggregated = aggregate_games(
        make_games(dict.fromkeys([("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")], [WIN] * 9))
    )
    assert find_cycles(aggregated)["cycle"].tolist() == ["paper beats rock beats scissors beats paper"]
    assert compute_crosstable(aggregated, "g").loc["rock", ["scissors", "paper"]].tolist() == [1, 0]
    assert find_cycles(make_games(dict.fromkeys(combinations("abc", 2), [WIN] * 9))).empty
