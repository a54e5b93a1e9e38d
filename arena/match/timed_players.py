"""Applies clocks to the players of one game, and gives each only what its seat may see."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import inf
from typing import Protocol

from ..core.agent import Clock
from ..core.game import Game
from ..core.history import HistoryMasker
from ..core.rng import get_random_bits
from .fault_attribution import reproduce_game_error
from .forfeits import ForfeitError, Termination
from .player import MoveRecord, MoveReply, Player
from .seeds import USER_SEED_LIMIT

LATENCY_MARGIN_SECONDS = 0.005
"""How far a move may exceed its limit, since its time includes the delivery of two messages."""


class MoveLog(Protocol):
    """What `TimedPlayers` needs from the listener of the game loop."""

    replies: dict[int, MoveReply]
    """By `move_count`, the replies that hold more than their `MoveRecord`."""

    @property
    def move_count(self) -> int: ...

    def get_history(self) -> Sequence[int]: ...


class TimedPlayers:
    """A `MoveSource` of one `Player` for each seat. A fault raises `ForfeitError` with its `seat` set.

    A seat whose item of `move_streams` is not None gets its seeds from that stream, not from the game loop.
    """

    def __init__(
        self,
        players: Sequence[Player] | Mapping[int, Player],
        move_streams: Sequence[int | None],
        clock: Clock,
        recorder: MoveLog,
    ) -> None:
        self._players, self._move_streams, self._recorder = players, move_streams, recorder
        self._clocks, self._move_counts = [clock] * len(move_streams), [0] * len(move_streams)
        self._masker = HistoryMasker()
        self.last_reply: MoveReply | None = None

    def is_external(self, seat: int) -> bool:
        return False

    def select_move(self, game: Game[object], state: object, seat: int, seed: int) -> MoveRecord:
        clock, history = self._clocks[seat], self._masker.mask(game, seat, self._recorder.get_history())
        if (stream := self._move_streams[seat]) is not None:
            seed = get_random_bits(stream, self._move_counts[seat]) % USER_SEED_LIMIT
            self._move_counts[seat] += 1
        try:
            reply = self._players[seat].request_move(game.mask_state(state, seat), history, seed, clock)
            move, self.last_reply = reply.move, reply
            if move.seconds > clock.time_left + LATENCY_MARGIN_SECONDS:
                details = f"took {move.seconds:.3g} s, and had {clock.time_left:.3g} s"
                raise ForfeitError(Termination.TIMEOUT, details)
        except ForfeitError as forfeit:
            forfeit.seat = seat
            reproduce_game_error(game, state, forfeit)
            raise
        if (
            reply.note is not None
            or reply.counted_nodes != move.nodes
            or reply.used_builtin_search
            or reply.setup_seconds
        ):
            self._recorder.replies[self._recorder.move_count] = reply
        if clock.remaining < inf:
            remaining = max(clock.remaining - move.seconds, 0.0) + clock.increment
            self._clocks[seat] = clock._replace(remaining=remaining)
        return move

    def raise_illegal_action(self, game: Game[object], state: object, seat: int, action: int) -> None:
        self._recorder.replies.pop(self._recorder.move_count, None)
        legal_actions = list(game.actions(state))
        if not legal_actions:
            raise ValueError("a game that is not over has no legal action")
        choices = f"[{', '.join(_format_action(game, choice) for choice in legal_actions)}]"
        details = f"returned {_format_action(game, action)}, but the legal actions were {choices[:300]}"
        forfeit = ForfeitError(Termination.ILLEGAL, details)
        forfeit.seat = seat
        raise forfeit


def _format_action(game: Game[object], action: int) -> str:
    """The number of `action`, followed by its name if it has one."""
    name = str(action)
    if 0 <= action < game.action_count:
        with suppress(Exception):  # A game may name only its legal actions, and the fault is the agent's.
            name = game.action_name(action)
    return name if name == str(action) else f"{action} ({name})"
