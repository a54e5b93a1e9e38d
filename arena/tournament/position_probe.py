"""Asks entrants for their moves in the same positions, with the isolation and the limits of a tournament."""

from collections.abc import Iterator
from contextlib import closing, suppress
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.game import Game
from ..core.history import HistoryMasker
from ..core.playout import sample_action
from ..core.rng import derive_seed, get_random_bits
from ..isolation.pool import AgentProcessPool
from ..loading.descriptor import Descriptor
from ..match.forfeits import ForfeitError
from ..match.game_loop import MAX_GAME_PLIES
from ..match.local_player import create_local_player
from ..match.player import GameSetup, Player
from ..match.seeds import USER_SEED_LIMIT
from .config import TournamentConfig

NO_ANSWER = -1
_MAX_LINE_POSITIONS = 25


class _Position(NamedTuple):
    masked_state: object
    history: list[int | None]
    actions: list[int]
    answer_index: int | None
    """None for a position that has one action or occurs in an earlier line."""


class _Line(NamedTuple):
    """One seat's turns in a game of random moves."""

    seat: int
    positions: list[_Position]


class PositionProbe:
    """Holds up to `position_count` distinct positions of one game.

    Attributes:
        action_counts: The number of legal actions in each position.
    """

    def __init__(
        self, game: Game[object], game_index: int, config: TournamentConfig, position_count: int
    ) -> None:
        self._game, self._game_index, self._config = game.variant(0), game_index, config
        self.action_counts: list[int] = []
        self._lines: list[_Line] = []
        self._known_positions: set[tuple[int, tuple[int | None, ...]]] = set()
        for line_index in range(position_count):
            seat = line_index % game.seats if config.seat is None else config.seat
            known_count = len(self.action_counts)
            positions = list(self._iterate_positions(seat, derive_seed("probe", line_index), position_count))
            if len(self.action_counts) > known_count:
                self._lines.append(_Line(seat, positions))

    def _iterate_positions(self, seat: int, seed: int, position_count: int) -> Iterator[_Position]:
        game, masker, played_actions, turn_count = self._game, HistoryMasker(), list[int](), 0
        state = game.initial()
        for ply in range(MAX_GAME_PLIES):
            if (
                game.is_over(state)
                or turn_count == _MAX_LINE_POSITIONS
                or len(self.action_counts) == position_count
            ):
                return
            if game.player(state) == seat:
                history, actions = list(masker.mask(game, seat, played_actions)), list(game.actions(state))
                answer_index = None
                if len(actions) > 1 and (seat, tuple(history)) not in self._known_positions:
                    answer_index = len(self.action_counts)
                    self._known_positions.add((seat, tuple(history)))
                    self.action_counts.append(len(actions))
                turn_count += 1
                yield _Position(game.mask_state(state, seat), history, actions, answer_index)
            played_actions.append(sample_action(game, state, get_random_bits(seed, ply)))
            state = game.play(state, played_actions[-1])

    def collect_answers(
        self, entrant: Descriptor, pool: AgentProcessPool, time_limit: float
    ) -> NDArray[np.int64]:
        """Return the index of the legal action that `entrant` chooses in each position, or `NO_ANSWER`.

        No move is requested after `time_limit` seconds. A fault ends only its own line.
        """
        player = create_local_player(entrant, self._config.in_process) or pool.get_player(entrant)
        answers, deadline = np.full(len(self.action_counts), NO_ANSWER), None
        with closing(player):
            for line_index, line in enumerate(self._lines):
                # Each entrant has its own seeds, so that unrelated random choices agree only by chance.
                seed = derive_seed(self._config.seed, entrant.name, line_index) % USER_SEED_LIMIT
                try:
                    player.start_game(GameSetup(self._game, self._game_index, 0, line.seat, seed))
                except ForfeitError:
                    break
                deadline = deadline or perf_counter() + time_limit
                with suppress(ForfeitError):
                    self._answer_line(player, line, seed, deadline, answers)
                player.end_game(0.0)
                if perf_counter() > deadline:
                    break
        return answers

    def _answer_line(
        self, player: Player, line: _Line, seed: int, deadline: float, answers: NDArray[np.int64]
    ) -> None:
        for turn_index, position in enumerate(line.positions):
            if perf_counter() > deadline:
                return
            move_seed = get_random_bits(seed, turn_index) % USER_SEED_LIMIT
            reply = player.request_move(
                position.masked_state, position.history, move_seed, self._config.initial_clock
            )
            if position.answer_index is not None and reply.move.action in position.actions:
                answers[position.answer_index] = position.actions.index(reply.move.action)
