import csv

import pandas as pd
import pytest

import arena
from arena.analysis.grades import compute_grades
from arena.report.tables import format_grade_sheet
from arena.tournament.config import read_config
from arena.tournament.students import Students

STUDENTS = Students(["ann", "bob", "cy"], {"dee": "sent nothing"}, ["easy", "hard"])


@pytest.fixture
def games(make_games):
    pairings = {
        ("ann", "easy"): [(1, 1)] * 50,
        ("ann", "hard"): [(1, 1)] * 45 + [(0, 0)] * 5,
        ("bob", "easy"): [(1, 1)] * 50,
        ("bob", "hard"): [(1, 1)] * 26 + [(0, 0)] * 24,
        ("cy", "easy"): [(1, 1)] * 39 + [(0, 0)] * 11,
        ("cy", "hard"): [(0, 0)] * 50,
    }
    table = make_games(pairings).assign(termination="finished")
    return table.assign(score=(table["outcome"] == "win") * 100.0 + table["seed"] % 2)


def test_each_student_has_a_verdict_and_a_mark_if_it_is_uncertain(games):
    grades = compute_grades(games, STUDENTS, {"easy": 0.8, "hard": 0.5}, {}).set_index("agent")
    assert grades["passed"].to_dict() == {"ann": True, "bob": True, "cy": False, "dee": False}
    # The failure against hard is certain, so the narrow one against easy cannot change the verdict.
    assert grades["uncertain"].to_dict() == {"ann": False, "bob": True, "cy": False, "dee": False}
    assert grades["score_rate_vs_hard"].tolist()[:3] == [0.9, 0.52, 0]
    assert grades.loc["bob", "score_rate_vs_hard_low"] < 0.5 < grades.loc["bob", "score_rate_vs_hard_high"]
    assert grades.loc["cy", "reason"].startswith("score rate 0.78 against easy is below the required 0.8; ")
    assert grades.loc["dee", "reason"] == "sent nothing"
    assert compute_grades(games, STUDENTS, {"easy": 0.8}, {}).set_index("agent").loc["cy", "uncertain"]


@pytest.mark.parametrize(("ranked_by", "metric"), [({"g": "score"}, None), ({}, "mean_score")])
def test_mean_score_is_graded_by_default_or_on_request(games, ranked_by, metric):
    grades = compute_grades(games, STUDENTS, {"hard": 80}, ranked_by, metric)
    assert grades["mean_score_vs_hard"].tolist()[:3] == [90.5, 52.5, 0.5]
    assert grades["passed"].tolist() == [True, False, False, False]


def test_baselines_that_share_a_game_are_named_together(games):
    opponents = games["opponent"].replace({"easy": "easy + easy", "hard": "easy + hard"})
    grades = compute_grades(games.assign(opponent=opponents), STUDENTS, {"easy": 0.8, "easy + hard": 0.6}, {})
    assert grades["passed"].tolist() == [True, False, False, False]


def test_only_the_faulty_agent_is_charged_with_a_forfeit(games):
    games.loc[(games["agent"] + games["opponent"]).isin(["cyhard", "hardcy"]), "termination"] = "error"
    grades = compute_grades(games, STUDENTS, {"hard": 0.5}, {})
    assert grades["forfeits"].tolist() == [0, 0, 100, 0]
    assert grades.loc[2, "reason"].endswith("forfeited 100 of 200 games")


def test_forfeiting_every_game_fails_although_no_score_is_required(games):
    is_in_game = (games["agent"] == "cy") | (games["opponent"] == "cy")
    games.loc[is_in_game, "termination"] = "error"
    games.loc[games["agent"] == "cy", "outcome"] = "loss"
    grades = compute_grades(games, STUDENTS, {}, {})
    assert grades["passed"].tolist() == [True, True, False, False]
    assert grades.loc[2, "reason"] == "finished no game; forfeited 200 of 200 games"


def test_a_student_without_games_has_not_passed_yet(games):
    grades = compute_grades(games, STUDENTS._replace(entered=["ann", "al"]), {"easy": 0}, {})
    assert grades.loc[0, ["passed", "uncertain", "reason"]].tolist() == [
        False,
        True,
        "no result against easy",
    ]


@pytest.mark.parametrize(
    ("require", "message"),
    [
        ({"eazy": 0.5}, "did you mean 'easy'"),
        ({"easy": 90}, "from 0 to 1"),
        ({"easy": float("nan")}, "finite"),
    ],
)
def test_invalid_requirements_are_refused(games, require, message):
    with pytest.raises(arena.InputError, match=message):
        compute_grades(games, STUDENTS, require, {})


def test_names_stay_text_in_a_spreadsheet():
    text = format_grade_sheet(pd.DataFrame({"agent": ["=1+1", "007", "3-4", "4411", "Zoë, B"]}))
    rows = csv.DictReader(text.splitlines())
    assert [row["agent"] for row in rows] == ["'=1+1", "'007", "'3-4", "4411", "Zoë, B"]


def test_the_command_reads_its_options_from_toml(results, run_cli, write_file):
    config = write_file("course.toml", 'rounds = 2\n[grade]\nrequire = { random = 0.99 }\nout = "g.csv"')
    assert "0 of 1 passed" in run_cli("grade", str(results.directory), "--config", config).output
    assert pd.read_csv("g.csv")["agent"].tolist() == ["first"]
    assert "score_rate_vs_minimax_at_tictactoe" in pd.read_csv("g.csv")
    assert read_config(config) == {"rounds": 2}


def test_excluding_an_entrant_drops_its_games_from_every_table(results, run_cli):
    reduced = results.exclude("first")
    expected = results.games.query("agent != 'first' and opponent != 'first'").reset_index(drop=True)
    pd.testing.assert_frame_equal(reduced.games, expected)
    assert set(reduced.moves["game_id"]) == set(expected["game_id"])
    assert set(reduced.effort()["agent"]) == set(reduced.standings()["agent"]) == {"random", "minimax"}
    assert "first" not in run_cli("analyse", str(results.directory), "--exclude", "first").output
    assert "did you mean 'first'" in run_cli("report", str(results.directory), "--exclude", "frist").output
