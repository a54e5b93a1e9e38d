"""Forfeits: their causes and rewards."""

from collections.abc import Sequence
from enum import StrEnum, auto

from ..utils.text import escape_control_characters


class Termination(StrEnum):
    """The values of the `termination` column. A game's fingerprint includes the member's index."""

    FINISHED = auto()
    ILLEGAL = auto()
    ERROR = auto()
    TIMEOUT = auto()
    MEMORY = auto()
    CRASH = auto()
    ADJUDICATED = auto()


NON_FORFEIT_TERMINATIONS = (Termination.FINISHED.value, Termination.ADJUDICATED.value)


class ForfeitError(Exception):
    """The agent in `seat` loses this game. `details` is a traceback or an explanation.

    `candidate_action_sequences` lead from the current state to states where the game may have failed.
    """

    def __init__(
        self,
        termination: Termination,
        details: str,
        candidate_action_sequences: Sequence[list[int]] = (),
        called_observe: bool = False,
    ) -> None:
        super().__init__(termination, details)
        self.termination = termination
        self.details = escape_control_characters(details)
        self.candidate_action_sequences = list(candidate_action_sequences)
        self.called_observe = called_observe
        self.seat = 0


def compute_forfeit_reward(seat: int, forfeiting_seat: int, seat_count: int) -> float:
    """The forfeiting seat gets -1, and the others share +1."""
    return -1.0 if seat == forfeiting_seat else 1 / (seat_count - 1)
