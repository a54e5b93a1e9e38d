import json
from pathlib import Path

import pytest

import arena
from arena.learning import tune
from arena.tournament.execution.dispatcher import BatchDispatcher

TICTACTOE, CONNECT4 = arena.make_game("tictactoe"), arena.make_game("connect4")
SHALLOW_AGENT = "alphabeta:depth=2"


def test_self_play_improves_on_zero_weights_and_writes_a_loadable_file():
    result = tune(
        "connect4",
        "w.json",
        start="zero",
        agent=SHALLOW_AGENT,
        generations=3,
        rounds=10,
        test_rounds=60,
        workers=1,
    )
    assert result.is_improvement
    assert json.loads(Path("w.json").read_text())["format_version"] == 1
    from_file, from_values = (
        arena.make_agent("minimax:depth=3,weights=w.json"),
        arena.make_agent("minimax:depth=3", weights=result.weights),
    )
    assert from_file.decide(CONNECT4, CONNECT4.initial()) == from_values.decide(CONNECT4, CONNECT4.initial())
    with pytest.raises(arena.InputError, match="weights for Connect4, not TicTacToe"):
        from_file.decide(TICTACTOE, TICTACTOE.initial())
    with pytest.raises(arena.InputError, match="already exists"):
        tune("connect4", "w.json")


def test_tuning_uses_the_current_directory_and_is_independent_of_the_worker_count(
    repository, run_python, write_file
):
    source = (repository / "examples/domineering.py").read_text()
    write_file("other/domineering.py", source.replace("compiled = True", "compiled = False"))
    program = """
import os
from arena.learning import tune
options = {"start": "zero", "agent": "alphabeta:depth=2", "generations": 2, "rounds": 2, "test_rounds": 2}
print(len({str(tune("connect4", f"{count}.json", workers=count, **options)) for count in (1, 2)}))
os.chdir("other")  # A worker left over from the previous call would not find the file.
print(*tune("domineering.py:size=3", "w.json", workers=2, **options).weights)
"""
    assert run_python("-c", program).splitlines() == ["1", "mobility"]


def test_a_users_game_with_one_feature_can_be_tuned(repository):
    game = str(repository / "examples/domineering.py:size=5")
    result = tune(
        game, "w.json", start="zero", agent=SHALLOW_AGENT, generations=3, rounds=5, test_rounds=40, workers=1
    )
    assert (result.weights, result.is_improvement) == ({"mobility": 1}, True)


def test_an_interrupted_test_match_names_the_weights_file_and_does_not_suggest_resume(
    stored_run, monkeypatch
):
    original_run = BatchDispatcher.run

    def interrupt_after_weights_are_written(*arguments, **keywords):
        if Path("w.json").exists():
            raise KeyboardInterrupt
        return original_run(*arguments, **keywords)

    monkeypatch.setattr(BatchDispatcher, "run", interrupt_after_weights_are_written)
    with pytest.raises(KeyboardInterrupt) as exception_info:
        tune("connect4", "w.json", runs=stored_run, agent=SHALLOW_AGENT)
    assert exception_info.value.__notes__ == [
        "The weights are in w.json; only the test match was interrupted."
    ]


def test_tuning_from_stored_runs_reports_whether_there_is_a_gain(stored_run, run_cli):
    arguments = [str(stored_run.directory), "--agent", SHALLOW_AGENT, "--test-rounds", "60", "-j", "1"]
    assert "a gain." in run_cli("tune", "connect4", *arguments, "--start", "zero").stdout
    assert (
        "no gain shown"
        in run_cli("tune", "connect4", *arguments, "--start", "weights.json", "-o", "again.json").stdout
    )
    assert "no games of Othello" in run_cli("tune", "othello", *arguments, "-o", "none.json").stderr


def test_tuning_logs_each_phase(caplog):
    with caplog.at_level("INFO", "arena.learning"):
        tune("connect4", "w.json", agent=SHALLOW_AGENT, generations=1, rounds=1, test_rounds=2, workers=1)
    assert [record.message for record in caplog.records if record.name.startswith("arena.learning")] == [
        "calibrating self-play for alphabeta:depth=2",
        "fitting initial weights to self-play games: rounds=10",
        *(f"running CMA-ES restart {number} of 6" for number in range(1, 7)),
        "selecting the best restart by round-robin",
        "running CMA-ES from the best restart: generations=1",
        "testing w.json against the starting weights: rounds=2",
    ]


def test_self_play_ends_with_the_regression_if_there_are_many_weights(caplog, monkeypatch):
    for module in ("tuning", "regression"):
        monkeypatch.setattr(f"arena.learning.{module}.MAX_FEW_WEIGHTS", 1)
    with caplog.at_level("INFO", "arena.learning"):
        result = tune("connect4", "w.json", start="zero", agent=SHALLOW_AGENT, rounds=4, workers=1)
    assert result.is_improvement
    assert "CMA-ES" not in caplog.text
    assert "self-play games: rounds=200" in caplog.text
