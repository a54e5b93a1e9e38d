import pytest

import arena
from arena.isolation.statelessness import is_reusable, is_stateless
from arena.loading.descriptor import create_descriptor
from arena.loading.registry import AGENTS, GAMES


def check_stateless(path, game="connect4"):
    return is_stateless(create_descriptor(path, AGENTS), [create_descriptor(game, GAMES)])


def test_the_five_line_example_is_stateless_at_a_built_in_game(repository):
    assert check_stateless(repository / "examples/five_lines.py")
    assert not check_stateless(repository / "examples/five_lines.py", repository / "examples/domineering.py")


@pytest.mark.parametrize(
    "statement",
    [
        "import os",
        "from random import _inst",
        "from . import helper",
        "import random.os",
        "turn.game.seats = 3",
        "del turn.game.play",
        "turn.game.weights['centre'] = 0",
        "turn.__class__",
        "getattr(turn, 'clock')",
        "__builtins__['len'] = print",
        "'{0.clock}'.format(turn)",
        "open('file', 'w')",
        "class Finalizer: pass",
        "yield",
        "try: pass\n    finally: pass",
        "match turn:\n        case int(real=x): pass",
    ],
)
def test_an_agent_that_could_keep_state_is_not_stateless(write_file, statement):
    assert not check_stateless(write_file("bot.py", f"def act(turn):\n    {statement}\n"))


@pytest.mark.parametrize(
    ("source", "expected_reusable"),
    [
        ("OFFSETS = (1, -1)\ndef count(turn): return len(turn.history) + OFFSETS[0]", True),
        ("seen = []\ndef count(turn): seen.append(1); return len(seen)", False),
        ("def count(turn, seen=[]): seen.append(1); return len(seen)", False),
        ("seen = 0\ndef count(turn): global seen; seen += 1; return seen", False),
    ],
)
def test_a_stateless_agent_plays_as_it_would_in_fresh_processes(
    write_file, assert_same_rows, source, expected_reusable
):
    source += "\nimport arena, random\n"
    source += "def act(turn): return arena.Decision(random.choice(turn.actions), nodes=count(turn))\n"
    assert check_stateless(write_file("bot.py", source))
    assert is_reusable(create_descriptor("bot.py", AGENTS)) == expected_reusable
    reused = arena.run("connect4", ["bot.py", "random"], rounds=3, seed=1)
    assert not check_stateless(write_file("bot.py", f"{source}import os"))
    assert_same_rows(reused, arena.run("connect4", ["bot.py", "random"], rounds=3, seed=1))
