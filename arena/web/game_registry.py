"""The games in progress, which are limited in number and expire."""

import secrets
import threading
import time
from typing import Protocol

from ..errors import InputError

MAX_GAMES = 16
IDLE_TIMEOUT_SECONDS = 3600.0


class Evictable(Protocol):
    """A game that holds processes."""

    @property
    def is_in_progress(self) -> bool:
        """Whether closing the game would lose a person's moves."""

    def close(self) -> None:
        """Release the processes."""


class GameRegistry[Item: Evictable]:
    """Holds each game under an unguessable token, until it is unused for `idle_timeout` seconds."""

    def __init__(self, max_games: int = MAX_GAMES, idle_timeout: float = IDLE_TIMEOUT_SECONDS) -> None:
        self._max_games, self._idle_timeout = max_games, idle_timeout
        self._games: dict[str, Item] = {}
        self._deadlines: dict[str, float] = {}
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None

    def add_game(self, game: Item) -> str:
        """Return the token of `game`. At the limit, it replaces the oldest game that is not in progress.

        Raises:
            InputError: `max_games` games are in progress. `game` is then closed.
        """
        token = secrets.token_urlsafe(16)
        with self._lock:
            evicted_token = next((key for key, each in self._games.items() if not each.is_in_progress), token)
            self._games[token], self._deadlines[token] = game, time.monotonic() + self._idle_timeout
            self._start_timer()
            if len(self._games) <= self._max_games:
                return token
            evicted_game = self._pop_game(evicted_token)
        evicted_game.close()
        if evicted_token == token:
            raise InputError(
                f"{self._max_games} games are in progress, which is the limit; finish or end one, or wait "
                f"until one has been unused for {self._idle_timeout / 60:g} minutes"
            )
        return token

    def get_game(self, token: str) -> Item | None:
        """Return the game and postpone its expiry, or return None if `token` is unknown or has expired."""
        with self._lock:
            if token in self._games:
                self._deadlines[token] = time.monotonic() + self._idle_timeout
            return self._games.get(token)

    def remove_game(self, token: str) -> None:
        """Close the game of `token`, if there is one."""
        with self._lock:
            if token not in self._games:
                return
            game = self._pop_game(token)
        game.close()

    def _pop_game(self, token: str) -> Item:
        del self._deadlines[token]
        return self._games.pop(token)

    def _start_timer(self) -> None:
        if self._deadlines and self._timer is None:
            self._timer = threading.Timer(
                min(self._deadlines.values()) - time.monotonic(), self._expire_games
            )
            self._timer.daemon = True
            self._timer.start()

    def _expire_games(self) -> None:
        with self._lock:
            now, self._timer = time.monotonic(), None
            games = [self._pop_game(token) for token, end in list(self._deadlines.items()) if end <= now]
            self._start_timer()
        for game in games:
            game.close()
