from math import nan
from types import SimpleNamespace

import pytest

import arena
from arena.match.adjudication import AdjudicationRules, Adjudicator
from arena.match.player import MoveRecord

RULES = AdjudicationRules(win_value=5, win_moves=2, draw_value=1, draw_moves=2, draw_after=2)


@pytest.mark.parametrize(
    ("seats", "values", "expected"),
    [
        ("010101", [5, -5, 9, -9, 9, -9], (4, 1)),
        ("010101", [-5, 5, -9, 9, -9, 9], (4, -1)),
        ("01010101", [9, -9, 9, nan, 9, -9, 9, -9], (8, 1)),
        ("01010101", [0, 0, 1, -1, 0, 0, 0, 0], (6, 0)),
        ("010101", [9, 9, 9, 9, 9, 9], None),
        ("010101", [9, 0, 9, 0, 9, 0], None),
        ("01010101", [0, nan] * 4, None),
        ("000001", [9, 9, 9, 9, 9, -9], None),
    ],
)
def test_a_verdict_needs_consecutive_agreement_of_both_seats(seats, values, expected):
    game, records = arena.make_game("tictactoe"), (MoveRecord(0, 1, 1, value, 0) for value in values)
    moves = SimpleNamespace(select_move=lambda *_: next(records), is_external=lambda _: False)
    adjudicator, state, result = Adjudicator(game, moves, RULES), game.initial(), None
    for move_count, seat in enumerate(map(int, seats), 1):
        adjudicator.select_move(game, state, seat, 0)
        if adjudicator.is_external(seat):
            result = move_count, adjudicator.compute_reward(game, state, 0)
            break
    assert result == expected


def test_an_adjudicated_win_is_no_forfeit():
    def act(turn):
        return arena.Decision(turn.actions[0], value=7 - 14 * turn.player)

    results = arena.run(
        "tictactoe", {"a": act, "b": act}, rounds=1, win_value=7, win_moves=2, in_process=True
    )
    columns = results.games[["termination", "plies", "outcome"]].to_numpy().tolist()
    assert columns == [["adjudicated", 4, "win"], ["adjudicated", 4, "loss"]] * 2
    assert results.standings()["forfeits"].tolist() == [0, 0]
    assert results.list_games(outcome="forfeit").empty
    assert next(results.replays([0])).ending == "a wins by adjudication"
    assert results.notices[0] == "Adjudicated games: 2"


def test_max_moves_draws_in_the_compiled_loop_and_excludes_the_opening():
    results = arena.run("tictactoe", ["a=random", "b=random"], rounds=3, opening=1, max_moves=3)
    assert results.games[["termination", "plies", "outcome"]].drop_duplicates().to_numpy().tolist() == [
        ["adjudicated", 4, "draw"]
    ]
    assert results.standings()["draws"].tolist() == [6, 6]


def test_max_moves_ranks_by_the_current_score_where_the_game_does():
    game = SimpleNamespace(seats=3, ranked_by="score", score=lambda state, seat: state[seat])
    adjudicator = Adjudicator(
        type("Points", (), vars(game) | {"score": staticmethod(game.score)})(), None, RULES
    )
    assert [adjudicator.compute_reward(game, (4, 9, 2), seat) for seat in range(3)] == [-1, 1, -1]
    assert [adjudicator.compute_score(game, (4, 9, 2), seat) for seat in range(3)] == [4, 9, 2]


@pytest.mark.parametrize(
    ("game", "settings", "message"),
    [
        ("nim", {"win_moves": 2}, "win_moves needs win_value"),
        ("nim", {"win_value": 1, "draw_value": 1}, "above draw_value"),
        ("nim", {"max_moves": 0}, "max_moves must be from 1"),
        ("2048", {"draw_value": 1}, "two seats"),
    ],
)
def test_invalid_settings_are_refused(game, settings, message):
    with pytest.raises(arena.InputError, match=message):
        arena.run(game, ["a=random", "b=random"], **settings)
