"""FEN, SAN and UCI notation."""

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.core.notation import format_variation, play_move_sequence

GAME = arena.make_game("chess")
FEN = "r3k3/1P6/8/3pP3/8/2n5/1P1B4/1N2K2R w Kq d6 0 30"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ("O-O 0-0 o-o OO O-O+!? e1g1 E1G1", "e1g1"),
        ("bxc3 bc3 b2xc3 b2-c3", "b2c3"),
        ("Bxc3 Bc3 Bd2c3 B:c3 ♗xc3 Bxc3??", "d2c3"),
        ("Nxc3 nc3", "b1c3"),
        ("exd6 exd6e.p. ed6", "e5d6"),
        ("bxa8=Q+ bxa8Q b7a8q bxa8(Q) B7A8Q", "b7a8q"),
        ("b8=N b8n", "b7b8n"),
    ],
)
def test_move_spellings(texts, expected):
    state = GAME.parse_state(FEN)
    assert {GAME.action_name(GAME.parse_move(state, text)) for text in texts.split()} == {expected}


@pytest.mark.parametrize(
    ("fen", "text", "message"),
    [
        *((FEN, text, "not legal here; the choices are .*O-O") for text in ("O-O-O", "b8", "c3", "e6=Q")),
        *((FEN, text, "not a chess move") for text in ("", "--", "e9", "b8=K")),
        ("4k3/8/8/8/8/8/8/5K1R w - -", "O-O", "not legal"),
        ("4k3/8/8/8/8/8/8/KN3N2 w - -", "Nd2", "ambiguous here; the choices are .*Nbd2, .*Nfd2"),
        ("4k3/8/8/8/8/8/8/K7 w - -", "Ka2", "over by insufficient material"),
    ],
)
def test_invalid_moves(fen, text, message):
    with pytest.raises(arena.InputError, match=message):
        GAME.parse_move(GAME.parse_state(fen), text)


@pytest.mark.parametrize(
    "fen", [FEN, "8/7k/8/8/Q2Q4/8/8/Q3K3 w - - 0 1", "4r2k/8/8/8/8/8/4N3/1N2K3 w - - 0 1"]
)
def test_san_disambiguates_as_python_chess_does(fen):
    board, state = chess.Board(fen), GAME.parse_state(fen)
    sans = {GAME.action_name(action): GAME.format_move(state, action) for action in GAME.actions(state)}
    assert sans == {move.uci(): board.san(move) for move in board.legal_moves}
    assert {GAME.action_name(GAME.parse_move(state, san)): san for san in sans.values()} == sans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" 4k3/8/8/8/8/8/8/4K2R\tW  K -\r\n", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"),
        ("4k3/8/8/8/8/8/8/4K2R b KQkq - 7", "4k3/8/8/8/8/8/8/4K2R b K - 7 1"),
        ("4k3/8/8/8/4P3/8/8/4K3 b - e3 0 0", "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1"),
        ("8/8/8/KPp4r/8/8/8/7k w - c6 0 2", "8/8/8/KPp4r/8/8/8/7k w - - 0 2"),
    ],
)
def test_fen_is_normalised(text, expected):
    assert GAME.format_state(GAME.parse_state(text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4k3/8/8/8/8/8/8/4K3 w", "4 to 6 fields"),
        ("4k3/8/8/8/8/8/4K3 w - -", "8 ranks, but found 7"),
        ("4k3/8/8/8/8/8/7/4K3 w - -", "rank 2 has 7 squares"),
        ("4k3/8/8/8/8/8/8/4K2X w - -", "'X' is neither"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "w or b"),
        ("8/8/8/8/8/8/8/4K3 w - -", "Black has 0 kings"),
        ("4k3/8/8/8/8/8/8/3KK3 w - -", "White has 2 kings"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "more than 8 pawns"),
        ("4k2P/8/8/8/8/8/8/4K3 w - -", "pawn on h8"),
        ("4k2R/8/8/8/8/8/8/4K3 w - -", "Black is in check, but it is White's move"),
        ("8/8/8/8/8/8/8/3kK3 b - -", "White is in check"),
        ("4k3/8/8/8/8/8/8/4K2R w H -", "letters of KQkq"),
        ("4k3/8/8/8/4P3/8/8/4K3 w - e3", "on rank 6"),
        ("4k3/8/8/4P3/8/8/8/4K3 w - d6", "no pawn has just passed"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 99999999999999999999", "move number"),
    ],
)
def test_invalid_fen(text, message):
    with pytest.raises(arena.InputError, match=message):
        GAME.parse_state(text)


@given(index=st.integers(0, len(FEN) - 1), replacement=st.text("KkPpQr18/ -wbd3²", max_size=2))
def test_an_edited_fen_is_refused_or_agrees_with_python_chess(index, replacement):
    try:
        state = GAME.parse_state(FEN[:index] + replacement + FEN[index + 1 :])
    except arena.InputError:
        return
    expected = {move.uci() for move in chess.Board(GAME.format_state(state)).legal_moves}
    assert GAME.is_over(state) or set(map(GAME.action_name, GAME.actions(state))) == expected


def test_a_move_sequence_may_have_move_numbers():
    state = play_move_sequence(GAME, "1. e4 e7e5 2.Nf3 2... Nc6 3. Bb5 a6 4.0-0")
    assert GAME.format_state(state) == "r1bqkbnr/1ppp1ppp/p1n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQ1RK1 b kq - 1 4"


def test_a_variation_is_in_san_while_it_is_legal():
    knight_move = GAME.parse_move(GAME.initial(), "Nf3")
    assert format_variation(GAME, GAME.initial(), [knight_move, knight_move]) == ["Nf3", "g1f3"]


def test_play_command_reads_and_prints_san(run_cli):
    """Only letter case distinguishes the bishop's capture from the pawn's, and Black has one reply."""
    arguments = ("play", "chess", "random", "--position", "7k/8/8/8/8/2n5/1P1B4/K5R1 w - -")
    text = run_cli(*arguments, input="Bxc3\nquit\n").stdout
    assert "Bxc3+, " in text
    assert "Seat 1 plays Kh7" in text
    assert "3 . . B . . . . ." in text
