import numpy as np
import pytest

import arena

pytest.importorskip("pyspiel")


def test_alphabeta_node_count_on_openspiel_tictactoe():
    game = arena.make_game("openspiel:name=tic_tac_toe")
    assert (
        arena.make_agent("alphabeta:depth=9,table=false,ordering=false,ties=first")
        .decide(game, game.initial())
        .nodes
        == 20_866
    )


def test_openspiel_games_and_bots_run_and_replay():
    games = ["openspiel:name=breakthrough(rows=6;columns=4)", "openspiel:name=pig(winscore=10)"]
    results = arena.run(
        games, ["alphabeta:depth=2", "openspiel:simulations=20", "openspiel:bot=random"], rounds=1
    )
    assert set(results.games["termination"]) == {"finished"}
    assert all(replay.game.is_over(replay.states[-1]) for replay in results.replays(range(12)))


def test_openspiel_bots_play_arena_games():
    games = ["tictactoe", "pig:target=10,seats=3", "chase:move_limit=5"]
    results = arena.run(
        games, ["openspiel:simulations=10", "openspiel:bot=random", "random"], rounds=1, workers=1
    )
    assert set(results.games["termination"]) == {"finished"}


def create_python_mcts_bot(game, seed):
    from open_spiel.python.algorithms import mcts

    rng = np.random.RandomState(seed)
    return mcts.MCTSBot(game, 2, 300, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)


@pytest.mark.parametrize("bot", ["mcts", create_python_mcts_bot])
def test_openspiel_mcts_finds_the_only_block_in_connect4(bot, play_actions):
    game = arena.make_game("connect4")
    assert arena.make_agent("openspiel", bot=bot).decide(game, play_actions(game, 0, 6, 0, 6, 0)).action == 0


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("mfg_garnet", "mean-field"),
        ("crossword", "not integers"),
        ("negotiation", "samples chance outcomes implicitly"),
        ("breakthru", "did you mean 'breakthrough'"),
    ],
)
def test_unsupported_games_are_rejected_with_the_reason(name, reason):
    with pytest.raises(arena.InputError, match=reason):
        arena.make_game("openspiel", name=name)


@pytest.mark.parametrize("spec", ["pig:target=10", "openspiel:name=pig(winscore=10)"])
def test_a_bot_lives_through_its_game_and_is_informed_of_every_other_action(spec):
    import gymnasium
    import pyspiel

    bots = []

    class RecordingBot(pyspiel.Bot):
        def __init__(self, game, seed):
            pyspiel.Bot.__init__(self)
            self.actions, self.step_count = [], 0
            bots.append(self)

        def inform_action(self, state, player, action):
            self.actions.append(action)

        def step(self, state):
            assert self.actions == state.history()
            self.step_count += 1
            self.actions.append(state.legal_actions()[0])
            return self.actions[-1]

    opponent = arena.make_agent("openspiel", bot=RecordingBot)
    env = gymnasium.make("arena/Game-v0", game=arena.make_game(spec).interpreted(), opponent=opponent, seat=1)
    for seed in range(2):
        env.reset(seed=seed)
        for _ in range(3):
            if env.step(1)[2]:
                break
    assert len(bots) == 2
    assert all(bot.step_count > 1 for bot in bots)
