from pathlib import Path

import pytest

import arena
from arena.core.positions import parse_position
from arena.errors import InputError
from arena.loading import openings
from arena.loading.openings import convert_openings, read_openings

POSITION = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"


def read_text(name, text):
    Path(name).write_bytes(text.encode())
    return read_openings(Path(name))


def test_comments_blank_lines_and_line_endings_keep_the_line_numbers():
    text = "\ufeff# Title\r\n\r\n3,4  # centre\r\n; remark\r\n1. f3 e5 2. g4 Qh4#\r\n"
    assert read_text("lines.txt", text) == [(3, "3,4", None), (5, "1. f3 e5 2. g4 Qh4#", None)]


@pytest.mark.parametrize(
    ("suffix", "counters"),
    [("", "0 1"), (";", "0 1"), (" 3 9", "3 9"), (' bm Qh4#; id "a; b"; hmvc 4; fmvn 12;', "4 12")],
)
def test_epd_and_fen_records_become_fen(suffix, counters):
    assert read_text("book.EPD", POSITION + suffix) == [(1, "", f"{POSITION} {counters}")]


@pytest.mark.parametrize("name", ["book.PGN", "book.txt"])
def test_pgn_gives_each_main_line_and_its_position(name):
    text = f'[Event "a"]\n\n1. e4 {{x}} (1. d4) e5 *\n\n[FEN "{POSITION} 0 1"]\n\n1... c5 *\n'
    assert read_text(name, text) == [(1, "e4 e5", None), (5, "c5", f"{POSITION} 0 1")]


@pytest.mark.parametrize("row", ["3;4;5", "3 ; 4 ; 5", "3;4;5;;", "3\t4\t5"])
def test_a_spreadsheets_separators_keep_every_move(row):
    [opening] = read_text("lines.csv", row)
    assert parse_position(arena.make_game("connect4"), opening.text).actions == [3, 4, 5]


def test_invalid_lists_are_refused(monkeypatch):
    monkeypatch.setattr(openings, "MAX_OPENINGS", 2)
    for items, message in [([], "no opening"), ([3], "text or a sequence"), (["1", "2", "3"], "more than 2")]:
        with pytest.raises(InputError, match=message):
            convert_openings(items)
