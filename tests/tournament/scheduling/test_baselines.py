import numpy as np
import pandas as pd
import pytest

import arena
from arena.analysis import compute_ratings
from arena.tournament.scheduling import FORMATS
from arena.tournament.scheduling.format import Stage, TournamentPlan
from arena.tournament.scheduling.schedule import Segment

ENTRANTS = ["zoe=random", "abe=random", "minimax:depth=2"]
BASELINES = ["random", "level=minimax:depth=1"]


def test_entrants_meet_only_the_baselines_on_the_same_seeds():
    arena.run("tictactoe", ENTRANTS[:2], baselines=BASELINES, rounds=3, out="run")
    results = arena.resume("run", add=ENTRANTS[2])
    games = results.games
    assert results.complete
    assert results.baselines == ["random", "level"]
    assert (games["agent"].isin(results.baselines) != games["opponent"].isin(results.baselines)).all()
    zoe, abe, late = (
        games[games["agent"] == name].sort_values(["opponent", "round", "seat"]).reset_index()
        for name in ("zoe", "abe", ENTRANTS[2])
    )
    assert len(zoe) == 12
    assert zoe[["seed", "seat"]].equals(late[["seed", "seat"]])
    assert zoe["fingerprint"].equals(abe["fingerprint"])
    assert len(results.standings()) == 5


@pytest.mark.parametrize("seat", [0, 1])
def test_a_fixed_seat_ranks_only_the_entrants(seat, write_file):
    write_file("run.toml", f'baselines = ["random"]\nseat = {seat}')
    results = arena.run("tictactoe", ["abe=random", "minimax"], rounds=60, config="run.toml")
    assert results.complete
    assert results.games.query("agent != 'random'")["seat"].tolist() == [seat] * 120
    assert results.standings()[["agent", "rank"]].to_numpy().tolist() == [["minimax", 1], ["abe", 2]]
    assert results.standings(by_game=False)["agent"].tolist() == ["minimax", "abe"]
    assert results.ratings()["seat_advantage"].isna().all()


def test_the_report_has_a_column_for_each_baseline():
    results = arena.run("tictactoe", ENTRANTS[:2], baselines=BASELINES, seat=1, rounds=2)
    page = results.report().read_text()
    assert '<th title="level">level</th>' in page
    assert '<th title="zoe">' not in page


def test_the_summary_shows_mean_scores_where_a_game_has_points():
    chase, tictactoe = (
        repr(arena.run(game, "random", baselines="ghosts=random", seat=0, rounds=2))
        for game in ("chase:maze=small", "tictactoe")
    )
    assert "mean_score 95%" in chase
    assert "mean_score" not in tictactoe


def test_a_fixed_seat_holds_in_every_round_of_three_seats():
    plan = TournamentPlan(0, ["game"], [3], list("bca"), [Stage(3, 2)], baseline_count=2, seat=1)
    segment = Segment(plan, 0, next(FORMATS["baselines"].iterate_rounds(plan, None)))
    assert segment.get_games(segment.ids).lineups.tolist() == [[1, 2, 0], [0, 2, 1]]


def test_a_rating_interval_with_a_fixed_seat_has_the_binomial_width():
    ids = np.arange(400)
    shared = {"game": "game", "seed": ids, "fingerprint": ids, "nodes": 0, "counted": 0, "seconds": 0}
    first = pd.DataFrame(shared | {"decisions": 1, "agent": "a", "opponent": "b", "seat": 0})
    second = first.assign(agent="b", opponent="a", seat=1, outcome=["loss", "win"] * 200)
    ratings = compute_ratings(pd.concat([first.assign(outcome=["win", "loss"] * 200), second]))
    lead_margin = 1.96 * (400 / np.log(10)) / (400 * 0.25) ** 0.5
    assert (ratings["elo_high"] - ratings["elo"]).tolist() == pytest.approx([lead_margin / 2] * 2, rel=0.02)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"seat": 0}, "seat needs baselines"),
        ({"baselines": "random", "seat": 2}, "seat must be from 0 to 1 in tictactoe"),
        ({"baselines": "random", "seat": -1}, "seat"),
        ({"baselines": "random", "format": "swiss"}, "baselines cannot be combined with another format"),
        ({"baselines": "random", "format": "gauntlet"}, "baselines cannot be combined with another format"),
        ({"format": "baselines"}, "at least one baseline"),
        ({"baselines": ENTRANTS}, "no entrant besides"),
    ],
)
def test_invalid_settings_are_refused(settings, message):
    with pytest.raises(arena.InputError, match=message):
        arena.run("tictactoe", ENTRANTS, **settings)
