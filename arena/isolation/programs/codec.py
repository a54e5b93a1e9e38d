"""The interface between a program's player and the protocol that the program speaks."""

import reprlib
from typing import Protocol

from ...core.agent import Clock
from ...core.history import History
from ...match.player import GameSetup, MoveReply

MAX_LINE_BYTES = 2**16


class Codec(Protocol):
    """The conversation with one process. After a `ForfeitError`, that process has been killed."""

    def start_game(self, setup: GameSetup, game_name: str) -> None: ...

    def request_move(self, state: object, history: History, seed: int, clock: Clock) -> MoveReply: ...

    def end_game(self, reward: float) -> None: ...


def quote_output(output: bytes) -> str:
    return reprlib.Repr(maxstring=100).repr(output.decode(errors="replace"))
