import random

import pytest

import arena

pyspiel = pytest.importorskip("pyspiel")

OPENSPIEL_NAMES = {
    "tictactoe": "tic_tac_toe",
    "connect4": "connect_four",
    "othello": "othello",
    "pig": "pig",
    "pig:target=15": "pig(winscore=15)",
    "pig:target=30,seats=3": "pig(winscore=30,players=3)",
    "kalah": "mancala",
    "checkers": "checkers",
    "gomoku": "gomoku",
    "gomoku:size=6": "gomoku(size=6)",
    "hex": "hex",
    "hex:size=4": "hex(board_size=4)",
    "kuhn": "kuhn_poker",
    "leduc": "leduc_poker",
    "liars_dice": "liars_dice",
    "liars_dice:dice=3,sides=4": "liars_dice(numdice=3,dice_sides=4)",
    "2048": "2048",
    "2048:max_tile=64": "2048(max_tile=64)",
}
LONG_GAMES = {"checkers", "gomoku", "hex", "2048", "2048:max_tile=64"}


def assert_playthrough_matches(spec, select_action):
    game, reference_state = (
        arena.make_game(spec),
        pyspiel.load_game(OPENSPIEL_NAMES[spec]).new_initial_state(),
    )
    state = game.initial()
    while not reference_state.is_terminal():
        assert not game.is_over(state)
        assert game.player(state) == reference_state.current_player()
        if reference_state.is_chance_node():
            assert dict(game.chances(state)) == pytest.approx(dict(reference_state.chance_outcomes()))
        elif spec.startswith("2048"):
            # OpenSpiel omits a slide whose only effect is to merge with a tile that the previous move merged.
            for action in set(game.actions(state)) ^ set(reference_state.legal_actions()):
                assert game.play(state, action).score > state.score
                assert action in game.actions(state)
        else:
            assert list(game.actions(state)) == reference_state.legal_actions()
        action = select_action(reference_state.legal_actions())
        reference_state.apply_action_with_legality_check(action)
        state = game.play(state, action)
    assert game.is_over(state)
    get_result = game.score if game.seats == 1 or game.hides_information else game.reward
    assert [get_result(state, seat) for seat in range(game.seats)] == pytest.approx(reference_state.returns())


@pytest.mark.parametrize("spec", OPENSPIEL_NAMES)
def test_random_games_match_openspiel(spec):
    for seed in range(20 if spec in LONG_GAMES else 100):
        assert_playthrough_matches(spec, random.Random(seed).choice)


@pytest.mark.parametrize("select_action", [min, max])
def test_pig_without_a_winner_ends_on_the_same_ply(select_action):
    assert_playthrough_matches("pig", select_action)


@pytest.mark.parametrize(
    ("spec", "reference_name", "expected_count"),
    [
        ("kuhn", "kuhn_poker", 12),
        ("leduc", "leduc_poker", 936),
        ("liars_dice:sides=4", "liars_dice(dice_sides=4)", 1024),
    ],
)
def test_masked_states_are_the_information_sets_of_openspiel(spec, reference_name, expected_count):
    game, pairs = arena.make_game(spec), set()
    stack = [(game.initial(), pyspiel.load_game(reference_name).new_initial_state())]
    while stack:
        state, reference_state = stack.pop()
        if (seat := reference_state.current_player()) >= 0:
            pairs.add((game.mask_state(state, seat), (seat, reference_state.information_state_string())))
        stack += [(game.play(state, action), reference_state.child(action)) for action in game.actions(state)]
    assert len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values())) == expected_count
