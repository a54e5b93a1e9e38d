import inspect
import json
import shutil

import pandas as pd
import pytest

import arena
from arena import analysis
from arena.cli.commands.analyse import TABLES

# These two run the agents again, and have test files of their own.
GENERAL_TABLES = [name for name in TABLES if name not in ("exploitability", "similarity")]
FIRST_ACTION_AGENT = "def act(turn):\n    return turn.actions[0]\n"


def test_standings_do_not_read_the_moves_table(results):
    shutil.copytree(results.directory, "copy", ignore=shutil.ignore_patterns("moves.parquet"))
    pd.testing.assert_frame_equal(arena.load("copy").standings(), results.standings())


def test_combined_runs_separate_different_code_and_deduplicate_pairs(write_file):
    agents = [write_file("bot.py", FIRST_ACTION_AGENT), "random"]
    first, same_seed, other = (
        arena.run("tictactoe", agents, rounds=10, seed=seed).directory for seed in (0, 0, 1)
    )
    combined = arena.load(first, other)
    assert combined.games["game_id"].nunique() == combined.moves["game_id"].nunique() == 40
    assert next(combined.replays([39])).states[-1] == next(arena.load(other).replays([19])).states[-1]
    bounds = ["win_rate_low", "win_rate_high", "distinct_games"]
    pd.testing.assert_frame_equal(
        arena.load(first, same_seed).standings()[bounds], arena.load(first).standings()[bounds]
    )
    write_file("bot.py", FIRST_ACTION_AGENT.replace("0", "-1"))
    edited = arena.run("tictactoe", agents, rounds=1, out="edited").directory
    assert set(arena.load(first, edited).standings()["agent"]) == {"random", f"bot@{first}", "bot@edited"}


@pytest.mark.parametrize("name", GENERAL_TABLES)
def test_every_table_formats_as_text_csv_and_json(results, run_cli, name):
    text, csv, data = (
        run_cli("analyse", str(results.directory), "-t", name, "--format", f).stdout
        for f in ("text", "csv", "json")
    )
    assert len(json.loads(data)[name]) == csv.count("\n") - 1 == text.count("\n") - 3


def test_an_empty_run_can_be_analysed_and_reported(write_file, run_cli):
    # The check of the rules before a run uses variant 0, so this game fails once the run has started.
    write_file(
        "odd.py",
        "import arena\nclass Odd(type(arena.make_game('tictactoe'))):\n"
        "    def variant(self, seed):\n        assert seed == 0\n        return self",
    )
    with pytest.raises(arena.GameError):
        arena.run("odd.py", ["random", "random"], out="run")
    assert (
        run_cli("analyse", "run", *(f"-t{name}" for name in GENERAL_TABLES)).exit_code
        == run_cli("report", "run").exit_code
        == 0
    )


def test_public_signatures_can_be_evaluated():
    methods = [method for _, method in inspect.getmembers(arena.Results, inspect.isfunction)]
    for function in [arena.duel, *methods, *(getattr(analysis, name) for name in analysis.__all__)]:
        assert isinstance(inspect.signature(function), inspect.Signature)
    assert inspect.signature(arena.Results.plot).return_annotation.__module__ == "matplotlib.figure"


def test_standings_do_not_import_slow_modules(results, run_python):
    script = "import sys, arena; arena.load(sys.argv[1]).standings(); print(*sys.modules)"
    modules = set(run_python("-c", script, str(results.directory)).split())
    assert "arena.results" in modules
    assert not modules & {"matplotlib", "networkx", "scipy.optimize", "scipy.sparse"}
