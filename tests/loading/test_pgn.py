import pytest

from arena.errors import InputError
from arena.loading.pgn import read_pgn

TAGS = '[Event "x"]\n[White "A"]\n\n'
NEXT_GAME = '[Event "y"]\n\n1. d4 0-1\n'


@pytest.fixture
def parse_text(tmp_path):
    def parse(text, encoding="utf-8"):
        (tmp_path / "games.pgn").write_bytes(text.encode(encoding))
        return list(read_pgn(tmp_path / "games.pgn"))

    return parse


@pytest.mark.parametrize(
    "movetext",
    [
        "1. e4 e5 2. Nf3 1-0",
        "1.e4 1...e5 2.Nf3 1-0",
        "1 e4 1. ... e5 2 Nf3 1-0",
        "1. e4! $1 e5?! +- 2. Nf3 N ± 1-0",
        "1. e4 {a ; ( 0-1} e5 ; { 0-1\n2. Nf3 1-0",
        '1. e4 {one\n\n[%clk 0:01:00]\n[Note "two"]\n% three} e5\n% c5 {\n2. Nf3 1-0',
        "1. e4 (1. d4 {)} d5 (1... f5 *)\n2. c4) e5 2. Nf3 1-0 {after}",
    ],
)
def test_only_the_main_line_is_kept(parse_text, movetext):
    first, second = parse_text(TAGS + movetext + NEXT_GAME)
    assert (first.moves, first.result, first.error) == (["e4", "e5", "Nf3"], "1-0", None)
    assert (second.tags, second.moves, second.result) == ({"Event": "y"}, ["d4"], "0-1")


def test_move_spellings(parse_text):
    (game,) = parse_text("1. 0-0 O-O-O+ 2. exd6 e.p. exd3e.p. 3. e8=Q# -- 4. e2e4 ♘f3 ½-½")
    assert game.moves == ["0-0", "O-O-O+", "exd6", "exd3", "e8=Q#", "--", "e2e4", "♘f3"]
    assert game.result == "1/2-1/2"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_line_numbers_with_byte_order_marks(parse_text, newline):
    games = parse_text(("\ufeff" + NEXT_GAME).replace("\n", newline) * 2)
    assert [(game.line_number, game.tags) for game in games] == [(1, {"Event": "y"}), (4, {"Event": "y"})]


def test_tag_values(parse_text):
    (game,) = parse_text('[A "a \\"b\\"] \\\\"]\n[B "c "d" {e;"] [C ""] 1. e4 *')
    assert game.tags == {"A": 'a "b"] \\', "B": 'c "d" {e;', "C": ""}


@pytest.mark.parametrize(
    ("movetext", "expected"),
    [
        ("1. e4 {open 1-0", "comment that starts on line 4"),
        ("1. e4 (1. d4 1-0", "variation"),
        ("1. e4 ) 1-0", "unmatched"),
        ('[Black "B\n1. e4 1-0', "malformed tag on line 4"),
    ],
)
def test_an_error_does_not_affect_the_next_game(parse_text, movetext, expected):
    first, second = parse_text(f"{TAGS}{movetext}\n{NEXT_GAME}")
    assert expected in first.error
    assert (second.moves, second.error) == (["d4"], None)


def test_games_without_tags_or_moves(parse_text):
    games = parse_text("1. e4 *\n1. d4 *\n" + TAGS + TAGS)
    assert [(game.line_number, game.moves) for game in games] == [(1, ["e4"]), (2, ["d4"]), (3, []), (6, [])]


def test_names_in_another_encoding_stay_distinct(parse_text, tmp_path):
    (game,) = parse_text('[White "Möller"]\n[Black "Müller"]\n*', "latin-1")
    assert game.tags["White"] != game.tags["Black"]
    assert next(read_pgn(tmp_path / "games.pgn", "latin-1")).tags == {"White": "Möller", "Black": "Müller"}


def test_utf16_is_refused_by_name(parse_text):
    with pytest.raises(InputError, match="UTF-16"):
        parse_text(NEXT_GAME, "utf-16")
