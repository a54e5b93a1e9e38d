from math import nan

import pytest

import arena
from arena.core.agent import Clock
from arena.match.forfeits import ForfeitError, Termination
from arena.match.player import MoveRecord, MoveReply
from arena.match.recorder import GameRecorder
from arena.match.timed_players import TimedPlayers


class ScriptedPlayer:
    def __init__(self, durations):
        self.durations, self.clocks = iter(durations), []

    def request_move(self, state, history, seed, clock):
        self.clocks.append(clock)
        return MoveReply(MoveRecord(0, 1, 0, nan, next(self.durations)))


def play_moves(clock, *durations):
    """Return the clock that the player received for each move."""
    game, player = arena.make_game("tictactoe"), ScriptedPlayer(durations)
    moves = TimedPlayers([player], [None], clock, GameRecorder(1))
    for _ in durations:
        moves.select_move(game, game.initial(), 0, 0)
    return player.clocks


@pytest.mark.parametrize("clock", [Clock(move_time=1), Clock(remaining=1)])
def test_a_move_may_exceed_its_limit_by_five_milliseconds(clock):
    assert play_moves(clock, 1.004) == [clock]
    with pytest.raises(ForfeitError) as raised:
        play_moves(clock, 1.006)
    assert raised.value.termination == Termination.TIMEOUT


@pytest.mark.parametrize("increment", [0, 0.5])
def test_a_clock_never_goes_negative(increment):
    clocks = play_moves(Clock(remaining=1, increment=increment), 1.004, 0)
    assert [clock.remaining for clock in clocks] == [1, increment]


@pytest.mark.parametrize(
    ("spec", "action", "expected"),
    [
        ("othello", 0, r"returned 0 \(a1\), but the legal actions were \[19 \(d3\), "),
        ("othello", -1, "returned -1, but"),
        ("pig", 5, r"returned 5, but the legal actions were \[0 \(roll\)"),
    ],
)
def test_an_illegal_action_is_reported_with_its_name(spec, action, expected):
    game = arena.make_game(spec)
    with pytest.raises(ForfeitError, match=expected):
        TimedPlayers([], [], Clock(), GameRecorder(1)).raise_illegal_action(game, game.initial(), 0, action)
