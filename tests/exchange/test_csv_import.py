import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import arena
from arena.cli import main
from arena.cli.commands.analyse import TABLES


@pytest.fixture
def import_text(tmp_path):
    def run_import(text, name="run", **options):
        (tmp_path / f"{name}.csv").write_bytes(text.encode())
        return arena.import_games(tmp_path / f"{name}.csv", tmp_path / name, **options)

    return run_import


def list_outcomes(results, agent="Ann"):
    return results.games.query("agent == @agent")["outcome"].tolist()


@pytest.mark.parametrize(
    "text",
    [
        "white,black,result\nAnn,Bo,1-0\nAnn,Bo,½-½\nBo,Ann,1-0\n",
        "\ufeffClub night\r\n\r\nWhite ; BLACK;Result\r\nAnn;Bo;1\r\nAnn ; Bo;0,5\r\n;;\r\nAnn;Bo;0\r\n",
        "Player 1\tPlayer 2\tScore 1\tScore 2\nAnn\tBo\t10\t9\nAnn\tBo\t0\t0\nAnn\tBo\t-1\t2\n",
        'home_team,away_team,score\n"Ann", "Bo",3:1\nAnn,Bo,0-0\nAnn,Bo,1 - 2\n',
        "player_a,player_b,winner\nAnn,Bo,ann\nAnn,Bo,Draw\nAnn,Bo,B\n",
        "white,black,result\nAnn,Bo,White wins\nAnn,Bo,1/2-1/2\nAnn,Bo,loss\n",
        "black,white,winner\nAnn,Bo,black\nAnn,Bo,draw\nAnn,Bo,white\n",
        'white,note,black,result\nAnn,"a\r\n\r\n""b"", c",Bo,1-0\nAnn,,Bo,½-½\nAnn,"d\ne",Bo,0-1',
        "winner,loser,draw\nAnn,Bo,no\nAnn,Bo,yes\nBo,Ann,\n",
    ],
)
def test_layouts(import_text, text):
    results = import_text(text)
    assert (list_outcomes(results), results.notices) == (["win", "draw", "loss"], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann,Bo,1-0\n", "header"),
        ("white,black,date\nAnn,Bo,today\n", "no result"),
        ("white,black,result,outcome\nAnn,Bo,1,1\n", "same meaning"),
        ("player1,player2,result\nAnn,Bo,0\nAnn,Bo,2\n", "run.csv:3: the result '2' is ambiguous"),
        ("player1,player2,winner\nAnn,Bo,1\nAnn,Bo,0\n", "ambiguous"),
        ("black,white,result\nAnn,Bo,1-0\n", "ambiguous"),
        ("white,black,result\nAnn,Bo,01-Jan\n", "no valid game"),
    ],
)
def test_ambiguous_files_are_refused_and_leave_nothing(import_text, tmp_path, text, expected):
    with pytest.raises(arena.InputError, match=expected):
        import_text(text)
    assert not (tmp_path / "run").exists()


def test_invalid_rows_are_skipped_with_their_line_numbers(import_text):
    rows = [
        "white,black,result",
        "Ann,BYE,1-0",
        '"Ann,Bo,1-0',
        "Ann,Bo,*",
        "Ann,Ann,1",
        "Ann,Bo,0-0",
        "A,n,Bo,1",
    ]
    results = import_text("\n".join([*rows, "Ann,Bo,0-1"]))
    lines = (results.directory / "skipped.txt").read_text().splitlines()
    assert [line.partition(".csv:")[2].split(":")[0] for line in lines] == list("234567")
    assert list_outcomes(results) == ["loss"]
    assert "Skipped games: 6" in results.notices[0]


@pytest.mark.parametrize("second_seat_count", [1, 20, 100])
def test_unpaired_games_are_independent_observations(import_text, second_seat_count):
    """With a score of a half in each seat, the lead's variance is 1 / n1 + 1 / n2 in log odds."""
    rows = ["Ann,Bo,1", "Ann,Bo,0"] * 100 + ["Bo,Ann,1", "Bo,Ann,0"] * second_seat_count
    results = import_text("\n".join(["white,black,result", *rows]))
    row = results.standings().iloc[0]
    assert row["distinct_games"] == len(rows)
    assert row["score_rate_high"] - 0.5 == pytest.approx(0.98 / len(rows) ** 0.5, rel=0.02)
    assert np.isnan(row["seconds_per_move"])
    expected_margin = 1.96 * 400 / np.log(10) * (1 / 200 + 1 / (2 * second_seat_count)) ** 0.5
    assert results.superiority()["elo_lead_high"][0] == pytest.approx(expected_margin, rel=0.05)


def test_winner_and_loser_columns_give_no_seat_an_advantage(import_text):
    ratings = import_text("winner,loser\n" + "Ann,Bo\nBo,Cy\n" * 300 + "Bo,Ann\nCy,Bo\n" * 100).ratings()
    assert ratings["elo"].tolist() == pytest.approx([191, 0, -191], abs=1)
    assert ratings["seat_advantage"].isna().all()


def test_a_field_above_the_dense_limit_has_the_same_ratings(import_text, monkeypatch):
    rng = np.random.default_rng(0)
    rows = [f"p{a},p{b},{rng.integers(3) / 2}" for a, b in rng.integers(150, size=(600, 2)) if a != b]
    results = import_text("\n".join(["white,black,result", "x,y,1", *rows]))
    dense = results.ratings()
    for module in ("bradley_terry", "win_rates"):
        monkeypatch.setattr(f"arena.analysis.{module}.MAX_DENSE_AGENTS", 120)
    sparse = results.ratings()
    pd.testing.assert_frame_equal(
        sparse[["agent", "elo", "group"]], dense[["agent", "elo", "group"]], atol=0.01
    )
    ratios = (sparse["elo_high"] - sparse["elo"]) / (dense["elo_high"] - dense["elo"])
    assert ratios.between(0.8, 1.25).all(), ratios.describe()
    assert ratios.median() == pytest.approx(1, abs=0.05)
    assert len(results.crosstable()) <= 100
    with pytest.raises(arena.InputError, match="at most 120"):
        results.superiority()


def test_commands_on_a_game_that_arena_lacks(import_text):
    results = import_text("white,black,result,white elo,black elo\nAnn,Bo,1,1500,?\n", game="table tennis")
    directory = str(results.directory)
    assert results.games["rating"].fillna(0).tolist() == [1500, 0]
    tables = [f"-t{name}" for name in TABLES if name not in ("exploitability", "similarity")]
    for arguments, expected_status, expected_text in [
        (["analyse", directory, *tables], 0, "table tennis"),
        (["report", directory], 0, "report.html"),
        (["replay", directory, "0"], 0, "Ann wins"),
        (["export", directory, "--format", "jsonl"], 0, '"agent":"Ann"'),
        (["export", directory, "--format", "pgn"], 2, "only chess"),
        (["resume", directory], 2, "imported games"),
        (["analyse", directory, "-tsimilarity"], 2, "imported games"),
        (["import", f"{directory}.csv", "--out", directory], 2, "already holds a run"),
        (["import", f"{directory}.csv", "--out", f"{directory}2"], 0, "Imported games: 1; players: 2"),
    ]:
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert (result.exit_code, expected_text in result.output) == (expected_status, True), result.output


def test_ratings_may_have_a_thousands_separator(import_text):
    rows = ["Ann;Bo;1;1,500;2.100", "Ann;Bo;0;1\N{NO-BREAK SPACE}500;2.100,5", "Ann;Bo;1;1500,5;987.125"]
    results = import_text("\n".join(["white;black;result;white_elo;black_elo", *rows]))
    assert results.games["rating"].tolist() == [1500, 2100, 1500, 2100.5, 1500.5, 987.125]


@pytest.mark.parametrize("next_row", ["Ann,Bo,0-1,", '"Ann",Bo,0-1,', 'Ann,Bo,0-1,5"'])
def test_a_stray_quote_loses_only_its_row(import_text, next_row):
    results = import_text(f'white,black,result,note\nAnn,Bo,1-0,"a\nb"\n"Cy,Bo,1-0,\n{next_row}\n')
    assert list_outcomes(results) == ["win", "loss"]
    assert "run.csv:4: a player is missing" in (results.directory / "skipped.txt").read_text()
