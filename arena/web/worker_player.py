"""A `Player` for a built-in agent, whose searches run in the `WorkerPool`."""

import secrets
from functools import lru_cache
from typing import NamedTuple

import msgspec

from ..core.agent import Clock
from ..core.history import History
from ..isolation.state_transfer import StateDecoder, encode_state
from ..loading.descriptor import Descriptor
from ..match.forfeits import ForfeitError, Termination
from ..match.local_player import LocalPlayer, create_prepared_player
from ..match.player import GameSetup, MoveReply
from .workers import DEFAULT_TIMEOUT_SECONDS, WorkerPool

MAX_CACHED_PLAYERS = 4
"""In each worker. A player that is evicted, or runs in another worker, starts again without its state."""


class _PlayerKey(NamedTuple):
    """All that a worker needs to start a player. It is hashable, so the descriptors are encoded."""

    unique_id: str
    game: bytes
    agent: bytes
    variant_seed: int
    seat: int
    start_position: str | None


class _Forfeited(msgspec.Struct):
    termination: Termination
    details: str


class WorkerPlayer:
    """Its methods block, and may raise the errors of `WorkerPool.call`."""

    def __init__(self, workers: WorkerPool, game: Descriptor, agent: Descriptor) -> None:
        self._workers, self._game, self._agent = workers, game, agent

    def start_game(self, setup: GameSetup) -> None:
        """Compile the search, or raise `InputError` if the agent cannot play the game."""
        game, agent = map(msgspec.msgpack.encode, (self._game, self._agent))
        self._key = _PlayerKey(
            secrets.token_hex(8), game, agent, setup.variant_seed, setup.seat, setup.start_position
        )
        self._workers.call(_prepare_player, self._key, affinity=self._game.name)

    def request_move(self, state: object, history: History, seed: int, clock: Clock) -> MoveReply:
        """The agent keeps to `clock`. The call's timeout also lets a new worker compile."""
        response = self._workers.call(
            _request_move,
            self._key,
            encode_state(state),
            list(history),
            seed,
            clock,
            timeout=min(clock.time_left, DEFAULT_TIMEOUT_SECONDS) + DEFAULT_TIMEOUT_SECONDS,
            affinity=self._game.name,
        )
        if isinstance(response, _Forfeited):
            raise ForfeitError(response.termination, response.details)
        return response

    def end_game(self, reward: float) -> None:
        """A worker evicts its oldest players by itself."""

    def close(self) -> None:
        """The pool owns the processes."""


@lru_cache(MAX_CACHED_PLAYERS)
def _start_player(key: _PlayerKey) -> tuple[LocalPlayer, StateDecoder[object]]:
    game = msgspec.msgpack.decode(key.game, type=Descriptor).make_game().variant(key.variant_seed)
    descriptor = msgspec.msgpack.decode(key.agent, type=Descriptor)
    player = create_prepared_player(game, descriptor)
    player.start_game(GameSetup(game, 0, key.variant_seed, key.seat, 0, None, key.start_position))
    return player, StateDecoder(game, key.seat)


def _prepare_player(key: _PlayerKey) -> None:
    _start_player(key)


def _request_move(
    key: _PlayerKey, encoded_state: bytes, history: History, seed: int, clock: Clock
) -> MoveReply | _Forfeited:
    player, decoder = _start_player(key)
    try:
        return player.request_move(decoder.decode(encoded_state), history, seed, clock)
    except ForfeitError as forfeit:
        return _Forfeited(forfeit.termination, forfeit.details)
