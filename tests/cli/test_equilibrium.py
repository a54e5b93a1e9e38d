"""``arena solve`` for games of hidden information."""

import re
from pathlib import Path

import pytest


def test_it_prints_a_small_policy_and_never_overwrites_a_file(run_cli):
    output = run_cli("solve", "kuhn", "--tolerance", "1e-4").output
    assert re.search(r"^1 +cards: \? K; moves: bet +0\.0% +100\.0%$", output, re.MULTILINE)
    assert output.count("cards:") == 12
    assert "Value for seat 0: -0.0555" in output
    contents = Path("kuhn.policy.json").read_bytes()
    assert "cfr:policy=kuhn-2.policy.json" in run_cli("solve", "kuhn", "--iterations", "1").output
    assert "already exists" in run_cli("solve", "kuhn", "--out", "kuhn.policy.json").output
    assert Path("kuhn.policy.json").read_bytes() == contents


def test_a_larger_game_prints_only_the_requested_position(run_cli):
    assert "%" not in run_cli("solve", "leduc", "--iterations", "1").output
    output = run_cli("solve", "leduc", "--moves", "0,5", "--method", "mccfr", "--iterations", "10").output
    assert output.count("%") == 2
    assert "Information sets visited" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rps"], "too large to enumerate"),
        (["prisoners_dilemma"], "not zero-sum"),
        (["kuhn", "--nodes", "5"], "--nodes does not apply"),
        (["kuhn", "--moves", "0"], "chance"),
    ],
)
def test_a_refusal_writes_no_file(run_cli, arguments, message):
    result = run_cli("solve", *arguments)
    assert result.exit_code == 2
    assert message in result.output
    assert not list(Path().iterdir())
