import pytest
from arena.games import nim

import arena


def test_nim_splits_into_unequal_heaps():
    for heap, splits in {6: [[5, 1], [4, 2]], 4: [[3, 1]], 2: []}.items():
        game = arena.make_game("nim", heap=heap)
        assert [game.play(game.initial(), action).heaps for action in game.actions(game.initial())] == splits


def test_nim_grundy_values_are_oeis_a002188():
    assert (
        " ".join(map(str, nim.GRUNDY_VALUES[:31]))
        == "0 0 0 1 0 2 1 0 2 1 0 2 1 3 2 1 3 2 4 3 0 4 3 0 4 3 0 4 1 2 3"
    )
    assert [heap for heap in range(1, 101) if not nim.GRUNDY_VALUES[heap]] == [
        1,
        2,
        4,
        7,
        10,
        20,
        23,
        26,
        50,
        53,
    ]


@pytest.mark.parametrize("heap", range(3, 17))
def test_minimax_without_features_solves_small_nim_heaps(heap):
    game = arena.make_game("nim", heap=heap)
    value = arena.make_agent("minimax").decide(game, game.initial()).value
    assert abs(value) > 999_000
    assert (value < 0) == (heap in (4, 7, 10))


def test_a_shallow_search_is_perfect_only_with_the_nim_sum_weight():
    game = arena.make_game("nim").interpreted()
    for spec, expected in {"minimax:depth=1": False, "minimax:depth=1,weights.nim_sum=1": True}.items():
        actions = {arena.make_agent(spec).decide(game, game.initial(), seed).action for seed in range(20)}
        assert all(game.play(game.initial(), action).nim_sum == 0 for action in actions) == expected
