from math import nan

import pytest

import arena
from arena.core.agent import NO_CLOCK
from arena.core.positions import parse_position
from arena.errors import InputError
from arena.match.player import MoveRecord, MoveReply
from arena.match.session import GameSession, Opponents


class RecordingPlayer:
    """Plays the highest action, and records its calls."""

    def __init__(self):
        self.calls, self.states = [], []

    def start_game(self, setup):
        self.game = setup.game
        self.calls.append("start")

    def request_move(self, state, history, seed, clock):
        self.calls.append(list(history))
        self.states.append(state)
        return MoveReply(MoveRecord(max(self.game.actions(state)), 7, 2, 0.5, nan), "secret")

    def end_game(self, reward):
        self.calls.append(reward)


def create_session(spec, seat=0, position="", seed=0):
    game = arena.make_game(spec)
    players = {other: RecordingPlayer() for other in range(game.seats) if other != seat}
    opponents = Opponents("bot", players, NO_CLOCK, False)
    session = GameSession(game, 0, parse_position(game, position), seat, opponents, seed)
    session.advance()
    return session, players


def play_actions(session, *actions):
    for action in actions:
        session.play_action(action)
        session.advance()


def test_undo_restarts_the_opponent_without_the_undone_moves():
    session, players = create_session("tictactoe")
    play_actions(session, 0, 3)
    session.undo()
    play_actions(session, 1, 2)
    assert players[1].calls == ["start", [0], [0, 8, 3], 0.0, "start", [0, 8, 1], -1.0]
    assert session.format_result() == "You win."
    assert session.list_moves()[1].search[1:] == (0.5, 2, 7, [], "secret")


def test_illegal_actions_and_moves_before_the_start_cannot_be_played_or_undone():
    session, _ = create_session("tictactoe", position="0,4")
    with pytest.raises(InputError, match="not legal"):
        session.play_action(4)
    with pytest.raises(InputError, match="nothing to take back"):
        session.undo()
    assert [move.seat for move in session.list_moves()] == [0, 1]


def test_undo_does_not_roll_the_dice_again():
    session, players = create_session("pig:seats=3", seat=2)
    assert sorted(players) == [0, 1]
    play_actions(session, 0)
    expected_moves = session.list_moves()
    session.undo()
    play_actions(session, 0)
    assert session.list_moves() == expected_moves


def test_moves_and_hints_do_not_depend_on_the_hidden_card():
    views_by_card, histories = {}, set()
    for seed in range(30):
        session, _ = create_session("kuhn", seat=1, seed=seed)
        hint_player = RecordingPlayer()
        session.request_hint(hint_player, NO_CLOCK)
        view = repr((session.list_moves(), session.get_masked_state(), hint_player.calls, hint_player.states))
        assert "secret" not in view
        assert views_by_card.setdefault(session.get_history()[1], view) == view
        histories.add(tuple(session.get_history()))
    assert len(histories) == 6
