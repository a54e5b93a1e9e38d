import threading

import pytest

from arena.errors import InputError
from arena.web.game_registry import GameRegistry


class FakeGame:
    def __init__(self, is_in_progress=True):
        self.is_in_progress, self.closed = is_in_progress, threading.Event()

    def close(self):
        self.closed.set()


def test_the_limit_evicts_a_finished_game_and_otherwise_refuses():
    registry = GameRegistry(max_games=2)
    games = [FakeGame(), FakeGame(is_in_progress=False), FakeGame()]
    tokens = [registry.add_game(game) for game in games]
    assert [registry.get_game(token) for token in tokens] == [games[0], None, games[2]]
    games.append(FakeGame(is_in_progress=False))
    with pytest.raises(InputError, match="2 games are in progress"):
        registry.add_game(games[3])
    assert [game.closed.is_set() for game in games] == [False, True, False, True]
    assert min(map(len, tokens)) >= 22


def test_games_expire_without_a_request():
    registry = GameRegistry(idle_timeout=0.02)
    for game in (FakeGame(), FakeGame()):
        token = registry.add_game(game)
        assert game.closed.wait(10)
        assert registry.get_game(token) is None
