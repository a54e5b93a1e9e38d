"""The starters for programs."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import arena
from arena.loading.programs import read_program_file

TOOLS = {"js": "node", "cpp": "g++", "java": "javac"}


@pytest.fixture(params=TOOLS)
def starter(request, run_cli):
    if os.name == "nt" or not shutil.which(TOOLS[request.param]):
        pytest.skip(f"it needs a POSIX shell and {TOOLS[request.param]}")
    assert run_cli("new", "agent", "mine", "--language", request.param).exit_code == 0
    return "mine"


def test_a_starter_answers_by_the_seed_and_exits_at_the_end_of_its_input(starter):
    program = read_program_file(starter)
    subprocess.run(["sh", "-c", program.build], cwd=starter, check=True)
    move = {"type": "move", "actions": [4, 17], "observation": [[0.5]], "history": [], "time_left": None}
    moves = [move | {"seed": 2**63 - offset} for offset in range(1, 21)]
    start = {"type": "start", "protocol": 1, "game": "nim", "seat": 1, "seats": 2}
    lines = [json.dumps(each) for each in (start, *moves, {"type": "end", "reward": 1.0})]
    text = "".join(f"{line}\n" for line in [*lines, *(line.replace(" ", "") for line in lines)])
    process = subprocess.run(
        program.command, cwd=starter, input=text, capture_output=True, text=True, check=True, timeout=60
    )
    answers = [json.loads(line) for line in process.stdout.splitlines()]
    assert {each["action"] if isinstance(each, dict) else each for each in answers} == {4, 17}
    assert answers[:20] == answers[20:]
    assert "seat 1" in process.stderr


def test_a_starter_passes_the_checks_and_plays_in_a_run(starter, run_cli):
    result = run_cli("check", starter)
    assert (result.exit_code, "with no fault" in result.stdout) == (0, True), result.output
    results = arena.run("connect4", [".", "random"], rounds=1)
    assert set(results.games["agent"]) == {"mine", "random"}
    assert results.forfeits().empty


def test_a_directory_is_never_overwritten_and_a_game_has_no_language(run_cli, write_file):
    write_file("mine/bot.js", "mine")
    assert run_cli("new", "agent", "mine", "--language", "js").exit_code == 2
    assert Path("mine/bot.js").read_text() == "mine"
    assert "--language js is for agents" in run_cli("new", "game", "other", "--language", "js").output
