from arena.games.checkers import KING, MAN, NO_SQUARE, State

import arena

GAME = arena.make_game("checkers")


def create_state(pieces_by_square):
    return State(tuple(pieces_by_square.get(square, 0) for square in range(64)), 0, NO_SQUARE, 0)


def list_action_names(state):
    return [GAME.action_name(action) for action in GAME.actions(state)]


def count_turn_sequences(state, depth):
    if depth == 0:
        return 1
    children = [GAME.play(state, action) for action in GAME.actions(state)]
    return sum(count_turn_sequences(child, depth - (child.seat != state.seat)) for child in children)


def test_perft_by_whole_turns():
    counts = [count_turn_sequences(GAME.initial(), depth) for depth in range(1, 8)]
    assert counts == [7, 49, 302, 1469, 7361, 36768, 179740]


def test_a_multiple_capture_is_compulsory_and_keeps_the_turn():
    state = create_state({40: MAN, 33: -MAN, 19: -MAN, 62: MAN, 1: -MAN})
    assert list_action_names(state) == ["a3c5"]
    state = GAME.play(state, *GAME.actions(state))
    assert (GAME.player(state), list_action_names(state), GAME.is_quiet(state)) == (0, ["c5e7"], False)


def test_crowning_ends_the_turn():
    state = create_state({17: MAN, 10: -MAN, 12: -MAN})
    state = GAME.play(state, *GAME.actions(state))
    assert (state.board[3], GAME.player(state)) == (KING, 1)
    assert GAME.features(state, 0) == (-1, 1, -1, 0, 0)
    assert GAME.observe(state, 1).sum(axis=(1, 2)).tolist() == [1, 0, 0, 1]
