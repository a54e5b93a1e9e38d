from math import nan

import pytest

import arena
from arena.match.forfeits import ForfeitError, Termination
from arena.match.local_player import LocalPlayer
from arena.match.player import MoveRecord, MoveReply

AGENTS = ["a=minimax:depth=1", "b=minimax:depth=1"]


@pytest.fixture
def rewards(monkeypatch):
    """The agent's name and reward, for each call of `end_game`."""
    calls = []
    monkeypatch.setattr(
        LocalPlayer, "end_game", lambda self, reward: calls.append((self.descriptor.name, reward))
    )
    return calls


def make_agent_b_forfeit(monkeypatch, method_name):
    original = getattr(LocalPlayer, method_name)

    def forfeit(self, *arguments):
        if self.descriptor.name == "b":
            raise ForfeitError(Termination.ERROR, "scripted")
        return original(self, *arguments)

    monkeypatch.setattr(LocalPlayer, method_name, forfeit)


@pytest.mark.parametrize("forfeits", [False, True])
def test_each_player_gets_its_reward_once(forfeits, rewards, monkeypatch):
    if forfeits:
        make_agent_b_forfeit(monkeypatch, "request_move")
    games = arena.run("nim", AGENTS, rounds=2, workers=1).games
    assert rewards == list(zip(games["agent"], games["reward"], strict=True))
    assert games["error"].count() == 4 * forfeits


def test_only_a_player_that_started_receives_end_game(rewards, monkeypatch):
    make_agent_b_forfeit(monkeypatch, "start_game")
    games = arena.run("nim", AGENTS, rounds=1, workers=1).games
    assert rewards == [("a", 1.0)]
    assert games.dropna(subset="error")["agent"].tolist() == ["b", "b"]


def test_the_columns_of_a_reply_are_stored(monkeypatch):
    def request_move(self, state, history, seed, clock):
        move = MoveRecord(min(set(range(9)) - set(history)), 5, 0, nan, 0.0)
        return MoveReply(
            move, None, *[(5, False, 0.0), (7, False, 0.0), (5, True, 0.0), (5, False, 0.5)][len(history) % 4]
        )

    monkeypatch.setattr(LocalPlayer, "request_move", request_move)
    moves = arena.run("tictactoe", AGENTS, rounds=1, opening=1, workers=1).moves
    columns = moves[["counted_nodes", "used_builtin_search", "setup_seconds"]]
    assert columns.iloc[0].isna().all()
    assert columns[1:5].to_numpy().tolist() == [[7, False, 0], [5, True, 0], [5, False, 0.5], [5, False, 0]]


def test_the_compiled_loop_fills_the_columns_of_a_reply():
    moves = arena.run("pig", ["random", "random"], rounds=2, opening=1).moves
    columns = moves[["counted_nodes", "used_builtin_search", "setup_seconds"]]
    assert columns[moves["agent"].isna()].isna().all(axis=None)
    assert columns[moves["agent"].notna()].drop_duplicates().to_numpy().tolist() == [[1, False, 0]]
