"""The games, states and opponents of a batch of episodes."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import nan
from numbers import Integral, Real

from ..compiler.kernel import allocate_buffer
from ..core.agent import ActionSelector, Agent
from ..core.game import Game
from ..core.history import HistoryMasker
from ..core.playout import iterate_playout
from ..core.state_hash import flatten_state, unflatten_state
from ..errors import ArenaError
from ..match.player import UNKNOWN, MoveRecord
from ..match.seeds import USER_SEED_LIMIT
from .opponents import OpponentFactory, is_stateless

EVERY_SEAT = -1
SAMPLE_PLAYOUT_COUNT, MAX_PLAYOUT_STATES = 3, 100


def has_packable_states[State](game: Game[State]) -> bool:
    """Whether the states of random playouts are numbers, or tuples of them with constant lengths."""
    try:
        layouts = {
            _describe_layout(state)
            for seed in range(SAMPLE_PLAYOUT_COUNT)
            for state in iterate_playout(game, game.initial(), seed, MAX_PLAYOUT_STATES)
        }
    except TypeError:
        return False
    return len(layouts) == 1


def _describe_layout(state: object) -> object:
    if isinstance(state, tuple):
        return tuple(map(_describe_layout, state))
    if not isinstance(state, Real):
        raise TypeError(f"{type(state).__name__} cannot be packed")
    return isinstance(state, Integral)


@dataclass(slots=True)
class EpisodeRecord[State]:
    """The part of an episode that a batch holds. A compiled batch has no history and no opponent object."""

    game: Game[State]
    state: State
    history: list[int] = field(default_factory=list)
    opponent: Agent | None = None
    """The episode's own opponent; None if the whole batch shares one."""
    is_in_game: bool = False


class CompiledBatchState[State]:
    """One game and one opponent for the whole batch, with the states packed in an array.

    It is the `MoveSource` of every episode. With `EVERY_SEAT` as the learner's seat there is no opponent.
    """

    def __init__(
        self, game: Game[State], opponent: ActionSelector[State], learner_seat: int, size: int
    ) -> None:
        self.game, self.opponent, self.learner_seat = game, opponent, learner_seat
        self.initial_state = game.initial()
        self.packed_states = allocate_buffer(size, len(flatten_state(self.initial_state)))

    def start_episode(self, index: int, variant_seed: int) -> State:
        return self.initial_state

    def select_episode(self, index: int) -> None:
        """Make `select_move` play in the episode `index`."""

    def record_action(self, action: int) -> None:
        """Add `action` to the history of the selected episode. A compiled opponent reads none."""

    def end_episode(self, index: int) -> None:
        """Close the opponent of the episode `index`, if it is in a game. A compiled one never is."""

    def get_game(self, index: int) -> Game[State]:
        return self.game

    def get_state(self, index: int) -> State:
        return unflatten_state(self.initial_state, self.packed_states, index)

    def set_state(self, index: int, state: State) -> None:
        words = flatten_state(state)
        if len(words) != self.packed_states.shape[1]:
            raise ValueError("a tuple in the state changed its length, unlike in every sampled playout")
        for column, word in enumerate(words):
            self.packed_states[index, column] = word

    def export_episode(self, index: int) -> EpisodeRecord[State]:
        return EpisodeRecord(self.game, self.get_state(index))

    def import_episode(self, index: int, record: EpisodeRecord[State]) -> None:
        self.set_state(index, record.state)

    def is_external(self, seat: int) -> bool:
        return self.learner_seat in (seat, EVERY_SEAT)

    def select_move(self, game: Game[State], state: State, seat: int, seed: int) -> MoveRecord:
        action = self.opponent.select_action(game.mask_state(state, seat), seed)
        return MoveRecord(action, UNKNOWN, UNKNOWN, nan, nan)

    def raise_illegal_action(self, game: Game[State], state: State, seat: int, action: int) -> None:
        raise ValueError("the opponent chose an action that is not legal")


class PythonBatchState[State]:
    """The same for any game and any agents. Only the loop is interpreted, not a compiled search."""

    def __init__(
        self, game: Game[State], factory: OpponentFactory, example: Agent, learner_seat: int, size: int
    ) -> None:
        self._base_game, self._factory, self.learner_seat = game, factory, learner_seat
        self._shared_opponent = example if is_stateless(example) else None
        variant = game.variant(0)
        state = variant.initial()
        self._records = [EpisodeRecord(variant, state) for _ in range(size)]
        self._maskers: defaultdict[int, HistoryMasker] = defaultdict(HistoryMasker)

    def start_episode(self, index: int, variant_seed: int) -> State:
        self.end_episode(index)
        record = self._records[index]
        record.game = self._base_game.variant(variant_seed % USER_SEED_LIMIT)
        if not (opponent := self._shared_opponent):
            opponent = record.opponent = self._factory.renew_opponent(record.opponent)
        opponent.prepare(record.game)
        record.history, record.is_in_game = [], True
        return record.game.initial()

    def select_episode(self, index: int) -> None:
        self._index = index

    def record_action(self, action: int) -> None:
        self._records[self._index].history.append(action)

    def end_episode(self, index: int) -> None:
        record = self._records[index]
        if record.is_in_game and record.opponent:
            record.is_in_game = False
            record.opponent.close()

    def get_game(self, index: int) -> Game[State]:
        return self._records[index].game

    def get_state(self, index: int) -> State:
        return self._records[index].state

    def set_state(self, index: int, state: State) -> None:
        self._records[index].state = state

    def export_episode(self, index: int) -> EpisodeRecord[State]:
        return self._records[index]

    def import_episode(self, index: int, record: EpisodeRecord[State]) -> None:
        self._records[index] = record

    def is_external(self, seat: int) -> bool:
        return self.learner_seat in (seat, EVERY_SEAT)

    def select_move(self, game: Game[State], state: State, seat: int, seed: int) -> MoveRecord:
        record = self._records[self._index]
        opponent = self._shared_opponent or record.opponent
        assert opponent is not None
        opponent.set_history(self._maskers[self._index].mask(game, seat, record.history))
        decision = opponent.decide(game, game.mask_state(state, seat), seed)
        return MoveRecord(decision.action, UNKNOWN, UNKNOWN, nan, nan)

    def raise_illegal_action(self, game: Game[State], state: State, seat: int, action: int) -> None:
        raise ArenaError(f"the opponent chose {action}, which is not legal")


type BatchState[State] = CompiledBatchState[State] | PythonBatchState[State]
