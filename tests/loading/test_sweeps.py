import pytest

import arena
from arena.loading.specs import parse_spec
from arena.loading.sweeps import Sweep, expand_sweeps, find_sweeps


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("alphabeta:depth=1..3", ["alphabeta:depth=1", "alphabeta:depth=2", "alphabeta:depth=3"]),
        ("mcts:c=0.5/2,proofs=false", ["mcts:c=0.5,proofs=false", "mcts:c=2,proofs=false"]),
        ("a:x=1..2,y=3/4", ["a:x=1,y=3", "a:x=1,y=4", "a:x=2,y=3", "a:x=2,y=4"]),
        ("level=1..2", ["level=1", "level=2"]),
        ("b=a:x=1/2", [("b:x=1", "b=a:x=1"), ("b:x=2", "b=a:x=2")]),
        (("b", "a:x=1/2"), [("b:x=1", "a:x=1"), ("b:x=2", "a:x=2")]),
        ("mcts:book=../1/2.json", ["mcts:book=../1/2.json"]),
    ],
)
def test_a_sweep_has_an_entry_for_each_value(entry, expected):
    assert expand_sweeps(entry) == expected


@pytest.mark.parametrize(
    ("values", "message"), [("3..1", "ascending"), ("0.5..2", "integers"), ("1..99999999999", "at most")]
)
def test_an_invalid_range_is_refused(values, message):
    with pytest.raises(arena.InputError, match=message):
        expand_sweeps(f"alphabeta:depth={values}")


def test_agents_that_differ_in_one_number_form_a_sweep():
    specs = {text: parse_spec(text) for text in ["a:x=1,y=5", "a:y=5,x=2", "a:x=3", "b:x=1", "random"]}
    assert find_sweeps(specs) == [Sweep("a:y=5", "x", {"a:x=1,y=5": 1, "a:y=5,x=2": 2})]


def test_a_sweep_is_named_after_its_agents():
    specs = {f"bot:x={x}@{run}": parse_spec(f"bot.py::Bot:x={x}") for run in ("old", "new") for x in (1, 2)}
    assert find_sweeps(specs) == [
        Sweep("bot@old", "x", {"bot:x=1@old": 1, "bot:x=2@old": 2}),
        Sweep("bot@new", "x", {"bot:x=1@new": 1, "bot:x=2@new": 2}),
    ]


def test_a_label_keeps_the_other_swept_option():
    specs = {name: parse_spec(text) for name, text in expand_sweeps("b=a:x=10/20,y=0.25/0.5")}
    assert {sweep.name for sweep in find_sweeps(specs)} == {"b:x=10", "b:x=20", "b:y=0.25", "b:y=0.5"}


def test_agents_with_unrelated_labels_form_one_sweep():
    specs = {"shallow": parse_spec("a:x=1"), "a:x=2": parse_spec("a:x=2")}
    assert find_sweeps(specs) == [Sweep("a", "x", {"shallow": 1, "a:x=2": 2})]
