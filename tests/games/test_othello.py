import arena


def test_othello_perft():
    game = arena.make_game("othello")
    expected = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284 - 228]  # 228 end at ply 9.
    assert [arena.run_perft(game, game.initial(), depth) for depth in range(1, 11)] == expected


def test_othello_draw_key_and_corner_features():
    game = arena.make_game("othello")
    drawn_state = game.position(2**32 - 1, 2**64 - 2**32, 0)
    assert (game.is_over(drawn_state), game.reward(drawn_state, 0), game.score(drawn_state, 1)) == (
        True,
        0,
        32,
    )
    assert game.key(game.initial()) != game.key(game.initial()._replace(seat=1))
    corner_state = game.play(game.position(1 << 61, 1 << 62 | 1 << 1, 0), 63)
    assert game.board(corner_state)[7] == ".....XXX"
    assert (
        game.features(corner_state, 0)._asdict().items()
        >= {"corners": 1, "anchored": 3, "c_squares": -1}.items()
    )
