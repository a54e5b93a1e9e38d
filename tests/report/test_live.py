import io
import sys
from itertools import count

import pytest

import arena
from arena.report import live

SETTINGS = {"games": "tictactoe", "agents": ["a=random", "b=random", "c=random"], "rounds": 20}


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def fast_clock(monkeypatch):
    monkeypatch.setattr(live, "monotonic", count(step=1000).__next__)


def test_a_terminal_shows_the_standings_unless_progress_is_false(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    arena.run(**SETTINGS, progress=False)
    assert terminal.getvalue() == ""
    arena.run(**SETTINGS)
    assert "losses" in terminal.getvalue()
    assert " 1 " in terminal.getvalue()


def test_live_standings_of_stored_games_equal_the_final_standings():
    results = arena.run(**SETTINGS)
    standings = live.LiveStandings(results.settings, {})
    standings.start_play(results.settings.create_reader(results.directory), None)
    expected = results.standings().sort_values(["score_rate", "agent"], ascending=[False, True])
    assert [line.split()[1:] for line in standings.format_lines(3)[1:]] == [
        [row.agent, f"{row.score_rate:.1%}", str(row.wins), str(row.draws), str(row.losses)]
        for row in expected.head(2).itertuples()
    ]


@pytest.mark.usefixtures("fast_clock")
def test_a_pipe_gets_plain_lines_unless_quiet(run_cli):
    arguments = ["run", "-g", "tictactoe", "a=random", "b=random"]
    result = run_cli(*arguments)
    assert result.stderr.splitlines()[-1] == "Played 20 of 20 games (100%); about 00:00 left"
    assert "Played" not in result.stdout
    assert run_cli(*arguments, "--quiet").stderr == ""


def test_the_estimated_time_excludes_start_up(capsys, monkeypatch, make_batch):
    monkeypatch.setattr(live, "monotonic", iter([0, 60, 80]).__next__)
    lines = live.ProgressLines()
    lines.start_play(None, 32)
    lines.add_batch(make_batch(range(2)))
    lines.add_batch(make_batch(range(2, 22)))
    assert capsys.readouterr().err.splitlines() == [
        "Played 2 games in 01:00",
        "Played 22 of 32 games (68%); about 00:10 left",
    ]


def test_a_short_run_writes_nothing_to_a_pipe(capsys, monkeypatch):
    monkeypatch.setattr(live, "monotonic", count(step=0.01).__next__)
    arena.run(**SETTINGS)
    assert capsys.readouterr().err == ""


@pytest.mark.usefixtures("fast_clock")
def test_a_duel_estimates_no_time_from_its_round_limit(capsys):
    arena.duel("a=random", "b=random", "tictactoe", rounds=20)
    assert capsys.readouterr().err.splitlines()[-1].startswith("Played 40 games in ")
