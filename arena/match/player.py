"""The interface between the referee and an agent, wherever that agent runs."""

from collections.abc import Iterable
from itertools import islice
from numbers import Integral
from typing import NamedTuple, Protocol

from ..core.agent import Clock
from ..core.game import Game
from ..core.history import History
from ..utils.text import escape_line

UNKNOWN = -1
"""A node count or depth that is not known."""
OPENING = -2
"""The node count of a move that the referee chose."""
MAX_NOTE_LENGTH = 400
MAX_VARIATION_PLIES = 9
TRUNCATION_MARK = "... [cut]"
_INTEGER_TYPES = (int, Integral)
"""`int` comes first, since a test against an abstract class is slow."""


class MoveRecord(NamedTuple):
    """A move's columns in the `moves` table. A `value` or `seconds` that is not known is NaN."""

    action: int
    nodes: int
    depth: int
    value: float
    seconds: float


class MoveReply(NamedTuple):
    """A move, and the columns that only a `Player` fills in."""

    move: MoveRecord
    note: str | None = None
    counted_nodes: int = UNKNOWN
    """Arena's own count, whatever the agent reported."""
    used_builtin_search: bool = False
    setup_seconds: float = 0.0
    """The time of imports and compilation, which `move.seconds` excludes."""
    principal_variation: tuple[int, ...] = ()
    """The actions that the agent expects, from this move on. No table stores them."""


class GameSetup(NamedTuple):
    game: Game[object]
    game_index: int
    """The index among the run's games. With `variant_seed`, it lets another process create `game`."""
    variant_seed: int
    seat: int
    agent_seed: int
    """Seeds the agent's global random generators."""
    game_id: int | None = None
    """Marks the agent's log. It is None outside a run, and is never sent to the agent."""
    start_position: str | None = None
    """The text of the state at which the history starts, or None for the game's initial state."""


class Player(Protocol):
    """One agent, through the games of a run."""

    def start_game(self, setup: GameSetup) -> None:
        """Reset the agent and prepare it, off the clock. It may raise `ForfeitError`."""

    def request_move(self, state: object, history: History, seed: int, clock: Clock) -> MoveReply:
        """The agent's move in `state`, which `history` led to. Both are masked for the agent's seat.

        It may raise `ForfeitError`.
        """

    def end_game(self, reward: float) -> None:
        """Called once for each `start_game` that returned, however the game ended."""

    def close(self) -> None:
        """Release the agent's resources. A later `start_game` acquires them again."""


def truncate_variation(actions: object, action_count: int) -> tuple[int, ...]:
    """The leading items of `actions` that are action numbers, up to `MAX_VARIATION_PLIES`."""
    variation = []
    for action in islice(actions, MAX_VARIATION_PLIES) if isinstance(actions, Iterable) else ():
        if not (isinstance(action, _INTEGER_TYPES) and 0 <= int(action) < action_count):
            break
        variation.append(int(action))
    return tuple(variation)


def format_note(note: object) -> str | None:
    """`note` as one printable line of at most `MAX_NOTE_LENGTH` characters, with a mark if it was cut."""
    if note is None:
        return None
    line = escape_line(str(note)[: MAX_NOTE_LENGTH + 1])
    if len(line) <= MAX_NOTE_LENGTH:
        return line
    return line[: MAX_NOTE_LENGTH - len(TRUNCATION_MARK)] + TRUNCATION_MARK
