"""Users' values for the options that an engine declares."""

import pytest

from arena.errors import InputError
from arena.isolation.programs.uci_options import format_option_commands, parse_declarations

DECLARED = parse_declarations(
    [
        b"option name Hash type spin default 16 min 1 max 4096",
        b"option name  Skill\tLevel type spin default 20 min -2 max 20",
        b"option name Ponder type check default false",
        b"option name UCI_Chess960 type check default false",
        b"option name Clear Hash type button",
        b"option name Pruning type combo default Always var Always var Fail High",
        b"option name Book File type string default <empty>",
        b"malformed",
    ]
)


def test_values_are_sent_as_the_engine_spells_them():
    values = {"skill_level": "-2", "PONDER": "False", "clear hash": "true", "pruning": "fail high"}
    assert format_option_commands(DECLARED, values | {"Book File": "my book.bin"}, 2048) == [
        "setoption name Skill Level value -2",
        "setoption name Ponder value false",
        "setoption name Clear Hash",
        "setoption name Pruning value Fail High",
        "setoption name Book File value my book.bin",
    ]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("Skil Level", "1", "did you mean 'Skill Level'"),
        ("HSAH", "1", "did you mean 'Hash'"),
        ("Skill Level", "21", "from -2 to 20, not 21"),
        ("Hash", "1.5", "must be an integer"),
        ("Hash", "2048", "raise --memory-limit"),
        ("Ponder", "maybe", "true or false"),
        ("Ponder", "true", "suspended"),
        ("UCI_Chess960", "true", "castling"),
        ("Pruning", "Allways", "did you mean 'Always'"),
    ],
)
def test_invalid_option_is_refused(name, value, message):
    with pytest.raises(InputError, match=message):
        format_option_commands(DECLARED, {name: value}, 2048)
