import arena


def test_both_games_of_a_pair_share_an_opening_that_leaves_a_game_to_play():
    results = arena.run("tictactoe", ["random", "minimax:depth=1"], rounds=20, opening=6)
    opening = results.moves[results.moves["agent"].isna()].groupby("game_id")["action"].agg(tuple).tolist()
    assert opening[::2] == opening[1::2]
    assert len(set(opening)) == 20
    assert (results.games["plies"] > 6).all()
