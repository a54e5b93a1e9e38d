import json
from pathlib import Path

import pytest

import arena
from arena.process import sandbox
from arena.tournament.execution.batch_runner import BatchRunner


@pytest.fixture
def agents(write_file):
    return [write_file("bot.py", "def act(turn):\n    return turn.actions[0]"), "random"]


def read_unenforced(directory):
    return json.loads(Path(directory, "settings.json").read_text())["unenforced"]


@pytest.mark.parametrize(
    ("flag", "expected"), [("--no-sandbox", "with the sandbox off"), ("--in-process", "with no sandbox")]
)
def test_the_summary_and_report_say_when_agents_ran_unrestricted(
    flag, expected, agents, run_cli, monkeypatch
):
    monkeypatch.setattr(sandbox, "list_unenforced_protections", lambda: ["signals"])
    assert expected in run_cli("run", "-g", "tictactoe", *agents, "-r", "1", "-o", "run", flag).stdout
    assert expected in arena.load("run").report().read_text()
    assert read_unenforced("run") == []


def test_unenforced_protections_accumulate_over_resumes_and_workers(agents, run_cli, monkeypatch):
    monkeypatch.setattr(sandbox, "list_unenforced_protections", lambda: ["network access"])
    arena.run("tictactoe", agents, rounds=1, workers=1, out="run")
    assert read_unenforced("run") == ["network access"]

    play_batch = BatchRunner.play_batch
    monkeypatch.setattr(sandbox, "list_unenforced_protections", lambda: ["signals"])
    monkeypatch.setattr(
        BatchRunner, "play_batch", lambda *arguments: play_batch(*arguments)._replace(unenforced=("tracing",))
    )
    assert "network access, signals, tracing" in run_cli("resume", "run", "-r", "2", "-j", "1").stdout
    assert read_unenforced("run") == ["network access", "signals", "tracing"]


def test_built_in_agents_need_no_sandbox(monkeypatch):
    monkeypatch.setattr(sandbox, "list_unenforced_protections", lambda: ["signals"])
    results = arena.run("tictactoe", ["random", "random"], rounds=1)
    assert (results.sandbox_warnings, read_unenforced(results.directory)) == ([], [])
