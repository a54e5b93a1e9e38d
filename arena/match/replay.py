"""Reconstructs the states of a recorded game from its moves."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..core.game import Game
from ..core.history import SeatHistory
from ..core.notation import create_start_state, format_action, list_legal_actions
from ..core.search_hints import MAX_WIN_PLIES, WIN_VALUE
from ..errors import GameError, check_range
from .forfeits import Termination

NOTE_LIFETIME_PLIES = 20
UNSEEN = "(unseen)"


class RecordedMove(NamedTuple):
    """A row of the `moves` table. `agent` is None for a chance event or an opening move."""

    ply: int
    seat: int
    agent: str | None
    action: int
    nodes: int | None
    depth: int | None
    value: float | None
    note: str | None


class Frame[State](NamedTuple):
    """A position of a replay, and a description of the move that led to it."""

    caption: str
    state: State
    ply: int
    """The index of that move, or -1 at the start. A seat's view skips the moves that it cannot detect."""
    seen_name: str = ""
    """In a seat's view, the name of the move as that seat saw it."""


class Replay[State = object]:
    """A recorded game with all its states.

    Attributes:
        base_game: The game as it was entered in the run.
        game: The variant of `base_game` on which this game was played.
        variant_seed: The seed of that variant.
        name: The game's name in the run.
        game_id: The game's id in the tables.
        seats: The game's rows of the `games` table, in seat order.
        moves: Its rows of the `moves` table.
        start_position: The text of the first state, or None if that is the game's initial state.
        states: ``states[n]`` is the position before move n, and the last is the final position.
    """

    def __init__(
        self,
        base_game: Game[State],
        variant: int,
        seats: Sequence[Mapping[str, Any]],
        moves: list[RecordedMove],
    ) -> None:
        """Apply `moves` to the variant with the seed `variant`; raises `GameError` if one is illegal."""
        self.base_game, self.variant_seed, self.seats, self.moves = base_game, variant, seats, moves
        self.game = game = base_game.variant(variant)
        self.name: str = seats[0]["game"]
        self.game_id: int = seats[0]["game_id"]
        self.start_position: str | None = seats[0].get("start_position")
        self.states = [create_start_state(game, self.start_position)]
        for move in moves:
            state = self.states[-1] = game.decline_draw(self.states[-1])
            if move.action not in list_legal_actions(game, state):
                raise GameError(
                    f"cannot replay game {self.game_id}: action {move.action} at ply {move.ply} is illegal "
                    f"under the current rules of {self.name}"
                )
            self.states.append(game.play(state, move.action))

    @property
    def title(self) -> str:
        return f"Game {self.game_id}, {self.name}: " + " v ".join(seat["agent"] for seat in self.seats)

    @property
    def ending(self) -> str:
        """The result as text: a forfeit, a win, a draw, or the only seat's score."""
        for seat in self.seats:
            if seat["error"] is not None:
                return f"{seat['agent']} forfeits ({seat['termination']})"
        if len(self.seats) == 1:
            result = f"{self.seats[0]['agent']} scores {self.seats[0]['score']:g}"
        else:
            result = next(
                (f"{seat['agent']} wins" for seat in self.seats if seat["outcome"] == "win"), "drawn"
            )
        is_adjudicated = self.seats[0]["termination"] == Termination.ADJUDICATED
        return f"{result} by adjudication" if is_adjudicated else result

    def list_frames(self, seat: int | None = None) -> list[Frame[State]]:
        """Return each position with its caption, showing everything or only what `seat` had seen by then.

        Raises:
            InputError: If the game has no such seat.
        """
        check_range("seat", seat, 0, self.game.seats - 1)
        if seat is None or not self.game.hides_information:
            return [
                Frame(self.format_caption(index), state, index - 1) for index, state in enumerate(self.states)
            ]
        frames = [Frame("Start", self.game.mask_state(self.states[0], seat), -1)]
        history, actions = SeatHistory(self.game, seat), [move.action for move in self.moves]
        for index, move in enumerate(self.moves):
            for event in history.follow(actions[: index + 1])[len(frames) - 1 :]:
                name = UNSEEN if event is None else format_action(self.game, self.states[index], event)
                description = f"{move.agent} plays {name}" if move.agent else name
                masked_state = self.game.mask_state(self.states[index + 1], seat)
                frames.append(Frame(f"Ply {len(frames) - 1}: {description}", masked_state, index, name))
        return frames

    def format_caption(self, state_index: int) -> str:
        """Describe the move that led to ``states[state_index]``."""
        if state_index == 0:
            return "Start"
        move = self.moves[state_index - 1]
        description = format_action(self.game, self.states[state_index - 1], move.action)
        if move.agent:
            description = f"{move.agent} plays {description}"
        elif move.seat >= 0:
            description = f"opening move {description}"
        # Each seat's latest note stays visible while the other seats move.
        recent_moves = self.moves[max(0, state_index - NOTE_LIFETIME_PLIES) : state_index]
        notes_by_seat = {recent.seat: recent.note for recent in recent_moves if recent.note}
        notes = f" [{notes_by_seat.pop(move.seat)}]" if move.seat in notes_by_seat else ""
        notes += "".join(f" [seat {seat}: {note}]" for seat, note in sorted(notes_by_seat.items()))
        search_stats = format_search_stats(move.value, move.depth, move.nodes)
        return f"Ply {move.ply}: {description}{search_stats}{notes}"


def format_search_stats(value: float | None, depth: int | None, nodes: int | None) -> str:
    """Format the arguments that are not None, in parentheses after a space."""
    parts = [] if value is None else [_format_value(value)]
    parts += [
        f"{name} {count:,}" for name, count in (("depth", depth), ("nodes", nodes)) if count is not None
    ]
    return f" ({', '.join(parts)})" if parts else ""


def _format_value(value: float) -> str:
    """A forced result is counted in plies, as `arena solve` prints it."""
    ply_count = WIN_VALUE - abs(value)
    if 0 < ply_count < MAX_WIN_PLIES and ply_count.is_integer():
        return f"{'win' if value > 0 else 'loss'} in {ply_count:.0f}"
    return f"value {value:,.6g}"
