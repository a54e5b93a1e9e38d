import pickle

import numpy as np
import pytest
from arena.games.openspiel import OpenSpiel

import arena
from arena.core.playout import iterate_playout
from arena.core.sampler import has_sampler
from arena.learning import solve_equilibrium

pyspiel = pytest.importorskip("pyspiel")

ROCK, PAPER, SCISSORS = range(3)
REPEATED_RPS = "repeated_game(stage_game=matrix_rps();num_repetitions=20)"
SAMPLED_GAMES = ["matrix_rps", "matching_pennies_3p", "goofspiel(num_cards=4)", "oshi_zumo", REPEATED_RPS]
PRIVATE_GAMES = ["leduc_poker", "phantom_ttt", "goofspiel(num_cards=4;imp_info=true)", "hearts", "gin_rummy"]


def make_game(name):
    return arena.make_game(f"openspiel:name={name}")


def iterate_masked_states(game):
    for state in iterate_playout(game, game.initial(), 1, 70):
        for seat in range(game.seats):
            yield state, seat, game.mask_state(state, seat)


@pytest.mark.parametrize("name", SAMPLED_GAMES + PRIVATE_GAMES)
def test_a_masked_state_has_no_openspiel_state_and_supports_the_interface(name):
    game = make_game(name)
    assert game.hides_information
    assert has_sampler(game) == (name in SAMPLED_GAMES)
    for state, seat, masked_state in iterate_masked_states(game):
        received_state = pickle.loads(pickle.dumps(masked_state))
        assert (received_state.inner, received_state.history, received_state.pending_actions) == (
            None,
            (),
            (),
        )
        assert game.mask_state(received_state, seat) == masked_state
        assert game.key(received_state) == game.key(masked_state)
        assert game.is_over(received_state) == game.is_over(state)
        assert game.player(received_state) == game.player(state)
        assert game.actions(received_state) == (game.actions(state) if game.player(state) == seat else [])
        assert np.array_equal(game.observe(received_state, seat), game.observe(state, seat))


@pytest.mark.parametrize(
    ("name", "seat", "histories"),
    [
        ("kuhn_poker", 0, [(0, 1), (0, 2)]),
        ("kuhn_poker", 1, [(0, 1, 1), (2, 1, 1)]),
        ("phantom_ttt", 1, [(0,), (4,)]),
        ("matrix_rps", 1, [(ROCK,), (PAPER,)]),
        ("goofspiel(num_cards=4)", 1, [(0, 1, 2, 3, 0), (0, 1, 2, 3, 2)]),
        ("goofspiel(num_cards=4;imp_info=true)", 1, [(0, 2, 1, 3, 0), (0, 3, 1, 3, 2)]),
    ],
)
def test_indistinguishable_states_are_masked_to_the_same_bytes(name, seat, histories, play_actions):
    game = make_game(name)
    states = [play_actions(game, *history) for history in histories]
    assert len({pickle.dumps(game.mask_state(state, seat)) for state in states}) == 1
    assert len({game.mask_state(state, 1 - seat) for state in states}) == 2


def test_a_masked_state_holds_the_information_state_of_openspiel(play_actions):
    game = make_game("kuhn_poker")
    state = play_actions(game, 2, 0, 0, 1)
    masked_state = game.mask_state(state, 0)
    assert masked_state.view.information_state == game.render(masked_state) == "2pb"
    assert game.observe(masked_state, 0).tolist() == state.inner.information_state_tensor(0)
    with pytest.raises(arena.InputError, match="masked state"):
        game.play(masked_state, 0)


def test_simultaneous_moves_are_applied_together(play_actions):
    game = make_game(REPEATED_RPS)
    state = pickle.loads(pickle.dumps(play_actions(game, PAPER, ROCK, SCISSORS)))
    assert (game.player(state), game.score(state, 0)) == (1, 1)
    assert game.score(game.play(state, PAPER), 0) == 2


@pytest.mark.parametrize("name", SAMPLED_GAMES)
def test_samples_agree_with_the_masked_state(name):
    game = pickle.loads(pickle.dumps(make_game(name)))
    for seed, (_, seat, masked_state) in enumerate(iterate_masked_states(game)):
        assert game.mask_state(game.sample_state(masked_state, seat, -seed), seat) == masked_state


def test_samples_cover_the_hidden_move(play_actions):
    game = make_game(REPEATED_RPS)
    masked_state = game.mask_state(play_actions(game, PAPER, ROCK, ROCK), 1)
    histories = {game.sample_state(masked_state, 1, seed).history for seed in range(20)}
    assert histories == {(PAPER, ROCK, action) for action in range(3)}


def test_a_game_of_perfect_information_hides_nothing():
    game = make_game("tic_tac_toe")
    assert (game.hides_information, game.ranked_by) == (False, "outcome")
    assert game.mask_state(game.initial(), 0) == game.initial()


def test_a_subclass_may_have_its_own_options():
    class Hex(OpenSpiel):
        def __init__(self, size):
            super().__init__(f"hex(board_size={size})")

    assert Hex(3).action_count == Hex(size=3).action_count == 9


def test_kuhn_poker_has_its_known_information_sets_and_value_in_chips():
    solution = solve_equilibrium(make_game("kuhn_poker"), tolerance=1e-3)
    assert solution.information_set_count == 12
    assert solution.value == pytest.approx(-1 / 18, abs=2e-3)


@pytest.mark.parametrize("name", ["kuhn_poker", "matrix_rps"])
def test_a_bot_gets_a_state_that_does_not_depend_on_the_hidden_part(name, play_actions):
    game, received_states = make_game(name), []

    class RecordingBot(pyspiel.Bot):
        def __init__(self, game, seed):
            pyspiel.Bot.__init__(self)

        def step(self, state):
            received_states.append(str(state))
            return 0

    agent = arena.make_agent("openspiel", bot=RecordingBot)
    for hidden_action in (0, 2):
        state = play_actions(game, *((hidden_action, 1, 0) if game.chance else (hidden_action,)))
        for seed in range(8):
            agent.decide(game, state, seed)
    assert received_states[:8] == received_states[8:]
    assert len(set(received_states)) > 1


@pytest.mark.parametrize("spec", ["kuhn", "openspiel:name=kuhn_poker"])
def test_mcts_calls_with_the_highest_card(spec, play_actions):
    game = arena.make_game(spec).interpreted()
    assert arena.make_agent("openspiel:simulations=20").decide(game, play_actions(game, 0, 2, 1)).action == 1


def test_only_the_random_bot_plays_a_game_that_cannot_be_sampled(monkeypatch):
    monkeypatch.setattr("arena.core.sampler.MAX_ENUMERATED_STATES", 100)
    game, random_bot = make_game("phantom_ttt"), arena.make_agent("openspiel:bot=random")
    random_bot.prepare(game)
    assert random_bot.decide(game, game.initial()).action in range(9)
    with pytest.raises(arena.InputError, match="too many states"):
        arena.make_agent("openspiel:bot=mcts").prepare(game)


def play_roshambo(spec, bot_names, seed):
    game, actions = arena.make_game(spec).interpreted(), []
    agents, state = [arena.make_agent(f"openspiel:bot={name}") for name in bot_names], game.initial()
    while not game.is_over(state):
        actions.append(agents[game.player(state)].decide(game, state, seed + len(actions)).action)
        state = game.play(state, actions[-1])
    return actions, game.score(state, 1)


def test_roshambo_bots_play_both_games_alike_and_follow_the_seed():
    bot_names = ["randbot", "greenberg"]
    result = play_roshambo("rps:throws=20", bot_names, 1)
    assert play_roshambo(f"openspiel:name={REPEATED_RPS}", bot_names, 1) == result
    assert play_roshambo("rps:throws=20", bot_names, 100) != result


def test_iocainebot_exploits_rotatebot():
    assert play_roshambo("rps:throws=100", ["rotatebot", "iocainebot"], 0)[1] > 50


def test_a_roshambo_bot_joins_a_match_in_progress(play_actions):
    game, agent = arena.make_game("rps").interpreted(), arena.make_agent("openspiel:bot=copybot")
    for opponent_action in range(3):
        state = play_actions(game, ROCK, ROCK, opponent_action, ROCK, SCISSORS)
        assert agent.decide(game, state).action == (opponent_action + 1) % 3


@pytest.mark.parametrize(
    ("spec", "bot_name", "message"),
    [
        ("prisoners_dilemma", "rockbot", "plays only rps"),
        ("openspiel:name=matrix_rpsw", "rockbot", "plays only rps"),
        ("rps:throws=1001", "rockbot", "at most 1000 throws, not 1001"),
        ("rps", "iocaine", "did you mean 'iocainebot'"),
    ],
)
def test_roshambo_bots_are_refused_with_the_reason(spec, bot_name, message):
    with pytest.raises(arena.InputError, match=message):
        arena.make_agent(f"openspiel:bot={bot_name}").prepare(arena.make_game(spec))


def test_isolated_bots_finish_games_of_hidden_information():
    games = ["openspiel:name=kuhn_poker", "openspiel:name=goofspiel(num_cards=3)"]
    results = arena.run(games, ["openspiel:simulations=5", "openspiel:bot=random"], rounds=1, workers=1)
    assert set(results.games["termination"]) == {"finished"}
