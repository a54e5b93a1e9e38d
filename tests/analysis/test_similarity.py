from itertools import combinations

import numpy as np
import pytest

import arena
from arena.analysis.move_agreement import AgreementModel
from arena.analysis.source_fingerprint import fingerprint_sources

ORIGINAL = """
import math

def rate(action, offset=1):
    return math.sin(action * 7 + offset)

class Bot:
    def act(self, turn):
        self.count = len(turn.history)
        return max(turn.actions, key=lambda action: rate(action, offset=self.count))
"""
RENAMED = '''
"""My own work."""
import math
def f(x: int, y: int = 1) -> float:  # A comment.
    return math.sin((x * 7) + y)
class Player:
    def act(me, t):
        """Chooses."""
        me.n: int = len(t.history)
        return max(t.actions,
                   key=lambda t: f(t, y=me.n))
'''
REWRITTEN = """
from math import sin

def act(turn):
    return sorted(turn.actions, key=lambda action: sin(action * 7 + len(turn.history)))[-1]
"""


def fingerprint_text(text, path="a.py"):
    return fingerprint_sources({path: text.encode()})


def test_names_comments_and_layout_do_not_change_a_fingerprint():
    assert fingerprint_text(ORIGINAL) == fingerprint_text(RENAMED, "b.py")
    assert fingerprint_text("int f(int a) { return a; }", "a.c") == fingerprint_text(
        "int g(int b) // c\n{ /* d */ return b;\n}", "b.c"
    )
    assert fingerprint_text("notes", "a.txt") is None


@pytest.mark.parametrize(
    ("old", "new"),
    [("max", "min"), ("7", "8"), ("sin", "cos"), ("action * 7 + offset", "offset * 7 + action")],
)
def test_other_changes_do(old, new):
    assert fingerprint_text(ORIGINAL) != fingerprint_text(ORIGINAL.replace(old, new))


def test_strong_agents_agree_often_but_only_a_copy_is_unusual():
    rng = np.random.default_rng(0)
    skills = np.repeat([0.2, 0.6, 0.95], 10)
    answers = np.where(rng.random((30, 300)) < skills[:, None], 0, rng.integers(7, size=(30, 300)))
    answers[11] = np.where(rng.random(300) < 0.95, answers[10], answers[11])
    model = AgreementModel(answers, [7] * 300, skills[:, None] + [0, -0.1, 0.1], np.arange(30))
    assert [pair for pair in combinations(range(30), 2) if model.compare_pair(*pair).same_moves] == [(10, 11)]
    assert model.compare_pair(20, 21).expected_rate > 0.85


def test_copies_are_found_by_source_and_by_moves(write_file):
    sources = {
        "ann": ORIGINAL,
        "bob": RENAMED,
        "cy": REWRITTEN,
        "dee": "def act(turn):\n    return turn.rng.choice(turn.actions)",
        "eve": "def act(turn):\n    return turn.rng.choice(list(turn.actions))",
        "fay": "def act(turn):\n    raise ValueError",
    }
    agents = [write_file(f"{name}.py", source) for name, source in sources.items()]
    results = arena.run("tictactoe", agents, rounds=1, seed=0, in_process=True)
    table = results.similarity(positions=60).set_index(["agent", "other"])
    assert table["same_source"].to_dict() == {
        ("ann", "bob"): True,
        ("ann", "cy"): False,
        ("bob", "cy"): False,
    }
    assert table["agreement_rate"].tolist() == [1, 1, 1]
    assert table["positions"].tolist() == [60, 60, 60]
    assert len(results.exclude("cy").similarity(positions=0)) == 1
