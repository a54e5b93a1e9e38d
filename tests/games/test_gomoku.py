from collections import Counter

import arena


def test_six_in_a_row_win(play_actions):
    game = arena.make_game("gomoku:size=7")
    state = play_actions(game, 0, 14, 1, 16, 2, 18, 4, 20, 5, 28)
    assert not game.is_over(state)
    assert game.reward(game.play(state, 3), 0) == 1


def test_a_line_does_not_wrap_around_the_edge(play_actions):
    game = arena.make_game("gomoku:size=7")
    assert not game.is_over(play_actions(game, 4, 21, 5, 23, 6, 25, 7, 27, 8))


def test_features_equal_a_count_over_every_window(play_random_game):
    game = arena.make_game("gomoku:size=7")
    windows = [
        [7 * (row + step * down) + column + step * right for step in range(5)]
        for row in range(7)
        for column in range(7)
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
        if row + 4 * down < 7 and 0 <= column + 4 * right < 7
    ]
    for state in play_random_game(game, 0):
        stones = [[state.board[cell] for cell in window] for window in windows]
        counts = Counter(sum(window) for window in stones if not {1, -1} <= set(window))
        assert game.features(state, 0)[:4] == tuple(counts[n] - counts[-n] for n in range(1, 5))
