import pandas as pd

import arena
from arena.tournament.scheduling.format import Stage, TournamentPlan
from arena.tournament.scheduling.swiss_ranking import compute_tie_breaks

CRITERIA = ["points", "buchholz", "sonneborn_berger"]


def test_tie_breaks_equal_a_hand_calculation():
    games = [(0, "a", "b", "win"), (0, "a", "b", "draw"), (1, "c", "a", "win"), (1, "a", "c", "win")]
    rows = [*games, *((index, b, a, {"win": "loss"}.get(outcome, outcome)) for index, a, b, outcome in games)]
    outcomes = pd.DataFrame(rows, columns=["round", "agent", "opponent", "outcome"]).assign(game="game")
    plan = TournamentPlan(0, ["game"], [2], list("abcd"), [Stage(3, 2), Stage(4, 3)])
    expected = [[2.5, 11, 6.75], [2.5, 5, 1.25], [3, 5, 2.5], [0, 0, 0]]
    assert compute_tie_breaks(plan, outcomes)[CRITERIA].to_numpy().tolist() == expected


def test_swiss_standings_are_ranked_by_points_and_then_tie_breaks():
    results = arena.run("tictactoe", [f"{name}=random" for name in "abcdefg"], rounds=3, format="swiss")
    standings = results.standings()
    values = standings[CRITERIA].to_numpy().tolist()
    assert values == sorted(values, reverse=True)
    assert standings["rank"].tolist() == [values.index(each) + 1 for each in values]
    assert standings["points"].sum() == 3 * 4 * 2
    assert "buchholz" in repr(results)
    assert "points" not in results.exclude("a").standings()
