"""One game between a person and agents, played step by step, with undo."""

from collections.abc import Mapping, Sequence
from math import isnan
from typing import NamedTuple

from ..core.agent import Clock
from ..core.game import Game
from ..core.history import History, HistoryMasker
from ..core.notation import create_start_state, format_variation, list_legal_actions
from ..core.positions import Position
from ..core.rng import get_random_bits
from ..core.rules import CHANCE
from ..errors import InputError
from .forfeits import ForfeitError, compute_forfeit_reward
from .game_loop import advance_game
from .player import UNKNOWN, GameSetup, MoveRecord, MoveReply, Player, truncate_variation
from .replay import UNSEEN
from .seeds import OneWaySeeds
from .timed_players import TimedPlayers

HINT_AGENT = "alphabeta:time=0.5"


class Opponents(NamedTuple):
    """The players of every seat but the person's."""

    name: str
    players: Mapping[int, Player]
    clock: Clock
    is_isolated: bool
    """Whether they run a user's code, whose seeds must not reveal the chance events."""


class SearchSummary(NamedTuple):
    """What an agent reported with a move. An unknown item is None."""

    move: str
    value: float | None
    depth: int | None
    nodes: int | None
    continuation: list[str]
    """The expected moves after `move`."""
    note: str | None


class VisibleMove(NamedTuple):
    """A move or a chance event, as the person's seat knows it."""

    seat: int
    name: str
    search: SearchSummary | None = None


class _Ply(NamedTuple):
    state: object
    """The state before the move."""
    move: VisibleMove
    """In a game of hidden information, only its `seat` may be shown."""
    is_observed: bool
    """Whether the person's seat can tell that there was a move."""


class GameSession:
    """The game loop's `MoveSource`, `SeedSource` and `MoveListener`. Chance depends on the ply alone.

    Callers alternate `advance` and `play_action`. No public member reveals what the person's seat may not
    see, apart from `get_history`, `replies` and the details of `forfeit`.

    Attributes:
        game: The variant that is played.
        seat: The person's seat.
        forfeit: The fault of an opponent that ended the game, if any.
    """

    def __init__(
        self,
        game: Game[object],
        variant_seed: int,
        start: Position[object],
        seat: int,
        opponents: Opponents,
        seed: int,
    ) -> None:
        self.game, self.seat, self.opponents = game, seat, opponents
        self.forfeit: ForfeitError | None = None
        self.replies: dict[int, MoveReply] = {}
        self._variant_seed, self._start_position, self._seed = variant_seed, start.start_position, seed
        self._state = create_start_state(game, start.start_position)
        self._actions: list[int] = []
        self._plies: list[_Ply] = []
        self._undo_stack: list[int] = []
        self._started_seats: list[int] = []
        self._timed_players: TimedPlayers | None = None
        self._masker, self._observed_count = HistoryMasker(), 0
        for action in start.actions:
            self._state = game.decline_draw(self._state)
            self._append_ply(action)
        self._state = start.state

    @property
    def is_over(self) -> bool:
        return self.forfeit is not None or self.game.is_over(self._state)

    @property
    def is_awaiting_action(self) -> bool:
        """Whether the person is to move."""
        return not self.is_over and self.game.player(self._state) == self.seat

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_stack)

    def get_masked_state(self, plies_ago: int = 0) -> object:
        """The person's view of the current state, or of the state `plies_ago` plies before it."""
        return self.game.mask_state(self._plies[-plies_ago].state if plies_ago else self._state, self.seat)

    def get_masked_history(self) -> History:
        return self._masker.mask(self.game, self.seat, self._actions)

    def list_actions(self) -> list[int]:
        """The person's legal actions, of which there are none on another seat's turn."""
        return list_legal_actions(self.game, self.get_masked_state()) if self.is_awaiting_action else []

    def list_moves(self) -> list[VisibleMove]:
        """The moves so far. A game of hidden information omits the searches, which would betray secrets."""
        if not self.game.hides_information:
            return [ply.move for ply in self._plies]
        seats = (ply.move.seat for ply in self._plies if ply.is_observed)
        return [
            VisibleMove(seat, UNSEEN if event is None else self._format_event(seat, event))
            for seat, event in zip(seats, self.get_masked_history(), strict=True)
        ]

    def get_reward(self, seat: int) -> float:
        """The reward of `seat` in a game that is over."""
        if self.forfeit:
            return compute_forfeit_reward(seat, self.forfeit.seat, self.game.seats)
        return float(self.game.reward(self._state, seat))

    def format_result(self) -> str:
        """The result of a game that is over, as a sentence for the person."""
        if self.forfeit:
            return f"{self.opponents.name} forfeits ({self.forfeit.termination}). You win."
        if self.game.seats == 1:
            return f"You score {self.game.score(self._state, self.seat):,g}."
        reward = self.get_reward(self.seat)
        return "You win." if reward > 0 else "You lose." if reward < 0 else "It is a draw."

    def advance(self) -> None:
        """Play until the person is to move or the game is over. It can be repeated after an exception."""
        try:
            if not self.is_over and self._timed_players is None:
                self._start_players()
            advance_game(self.game, self._state, self, self, self)
        except ForfeitError as forfeit:
            self.forfeit = forfeit
        except BaseException:
            self.close()
            raise
        if self.is_over:
            self.close()

    def play_action(self, action: int) -> None:
        """Play the person's `action`, or raise `InputError` if it is not legal."""
        if action not in self.list_actions():
            raise InputError(f"action {action} is not legal in this position")
        self._undo_stack.append(len(self._plies))
        self._append_ply(action)

    def undo(self) -> None:
        """Return to the state before the person's last action, or raise `InputError` if there is none."""
        if not self._undo_stack:
            raise InputError("there is nothing to take back")
        self.close()  # A `Player` follows a history that only grows, so it starts a new game.
        ply_index = self._undo_stack.pop()
        self._state, self.forfeit = self._plies[ply_index].state, None
        del self._plies[ply_index:], self._actions[ply_index:]
        self._observed_count = len(self.get_masked_history())

    def close(self) -> None:
        """End the opponents' game. A later `advance` starts another from the current state."""
        self._timed_players = None
        while self._started_seats:
            seat = self._started_seats.pop()
            self.opponents.players[seat].end_game(self.get_reward(seat) if self.is_over else 0.0)

    def create_setup(self, seat: int) -> GameSetup:
        """The argument of `Player.start_game` for `seat`."""
        agent_seed = OneWaySeeds().derive_agent_seed(self._seed, 0, seat)
        return GameSetup(self.game, 0, self._variant_seed, seat, agent_seed, None, self._start_position)

    def request_hint(self, player: Player, clock: Clock) -> tuple[int, SearchSummary]:
        """The action of `player` in the person's place, and its search. It receives only masked data.

        Raises:
            InputError: The person is not to move, or `player` fails.
        """
        if not self.is_awaiting_action:
            raise InputError("there is no move to suggest, because it is not your turn")
        state = self.get_masked_state()
        try:
            player.start_game(self.create_setup(self.seat))
            reply = player.request_move(state, self.get_masked_history(), 0, clock)
        except ForfeitError as forfeit:
            raise InputError(f"there is no hint: {forfeit.details}") from None
        player.end_game(0.0)
        return reply.move.action, _summarise_search(self.game, state, reply)

    @property
    def move_count(self) -> int:
        return len(self._actions)

    def get_history(self) -> Sequence[int]:
        return self._actions

    def is_external(self, seat: int) -> bool:
        return seat == self.seat

    def select_move(self, game: Game[object], state: object, seat: int, seed: int) -> MoveRecord:
        assert self._timed_players is not None
        return self._timed_players.select_move(game, state, seat, seed)

    def raise_illegal_action(self, game: Game[object], state: object, seat: int, action: int) -> None:
        assert self._timed_players is not None
        self._timed_players.raise_illegal_action(game, state, seat, action)

    def take_chance_seed(self) -> int:
        return get_random_bits(self._seed, len(self._actions) + 1)

    take_move_seed = take_chance_seed

    def record_move(self, seat: int, move: MoveRecord) -> None:
        assert self._timed_players is not None
        self._append_ply(move.action, None if seat == CHANCE else self._timed_players.last_reply)

    def _start_players(self) -> None:
        for seat, player in self.opponents.players.items():
            try:
                player.start_game(self.create_setup(seat))
            except ForfeitError as forfeit:
                forfeit.seat = seat
                raise
            self._started_seats.append(seat)
        move_streams = [
            OneWaySeeds().derive_move_stream(self._seed, 0, seat) if self.opponents.is_isolated else None
            for seat in range(self.game.seats)
        ]
        self._timed_players = TimedPlayers(self.opponents.players, move_streams, self.opponents.clock, self)

    def _append_ply(self, action: int, reply: MoveReply | None = None) -> None:
        game, state = self.game, self._state
        seat = game.player(state)
        name = game.format_outcome(action) if seat == CHANCE else game.format_move(state, action)
        move = VisibleMove(seat, name, reply and _summarise_search(game, state, reply))
        self._state = game.play(state, action)
        self._actions.append(action)
        previous_count, self._observed_count = self._observed_count, len(self.get_masked_history())
        self._plies.append(_Ply(state, move, self._observed_count > previous_count))

    def _format_event(self, seat: int, event: int) -> str:
        return self.game.format_outcome(event) if seat == CHANCE else self.game.action_name(event)


def _summarise_search(game: Game[object], state: object, reply: MoveReply) -> SearchSummary:
    action, nodes, depth, value, _ = reply.move
    actions = [action, *truncate_variation(reply.principal_variation, game.action_count)[1:]]
    move, *continuation = format_variation(game, state, actions)
    return SearchSummary(
        move,
        None if isnan(value) else value,
        None if depth == UNKNOWN else depth,
        None if nodes == UNKNOWN else nodes,
        continuation,
        reply.note,
    )
