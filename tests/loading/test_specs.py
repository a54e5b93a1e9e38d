import pytest

from arena.loading.specs import Spec, parse_spec


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("random", Spec("random")),
        ("deep=alphabeta:depth=8", Spec("alphabeta", options="depth=8", label="deep")),
        ("bots/a.py::Greedy:x=1", Spec("bots/a.py", "Greedy", "x=1")),
        (r"C:\bots\a.py:x=1", Spec(r"C:\bots\a.py", options="x=1")),
    ],
)
def test_parse_spec_splits_the_parts(text, expected):
    assert parse_spec(text) == expected


def test_an_option_value_may_contain_a_comma():
    assert parse_spec("chase:maze=a,b.lay,move_limit=5").parse_options() == {
        "maze": "a,b.lay",
        "move_limit": "5",
    }
