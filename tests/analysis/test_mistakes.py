import arena


def test_mistakes_are_the_moves_that_change_the_result_under_perfect_play(results):
    accuracy = results.accuracy().set_index(["game", "agent"])
    assert accuracy.loc[("tictactoe", "minimax"), "accuracy"] == 1
    assert accuracy.loc[("tictactoe", "random"), "accuracy"] < 0.7
    assert accuracy.loc[("pig:target=10", "first"), "mistakes"] == 0  # Always rolling is optimal.
    assert (accuracy["unknown"] == 0).all()
    minimax = arena.make_agent("minimax")
    for row in results.mistakes().query("game == 'tictactoe'").itertuples():
        (replay,) = results.replays([row.game_id])
        game, state = replay.game, replay.states[row.ply]
        played, better = (game.play(state, int(move)) for move in (row.played, row.better))
        assert game.is_over(better) or minimax.decide(game, played).value > minimax.decide(game, better).value


def test_positions_beyond_the_node_limit_are_null():
    judged = arena.run("connect4", ["random", "mcts"], rounds=1).judged_moves(nodes=1000)
    assert judged.query("ply == 0")[["cost", "mistake"]].isna().all(axis=None)
