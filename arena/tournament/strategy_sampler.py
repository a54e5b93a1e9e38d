"""Samples an entrant's pure strategies by playing it, in games whose deals and opponent are scripted."""

from collections import defaultdict
from time import perf_counter
from typing import NamedTuple

import numpy as np

from ..core.agent import Clock
from ..core.game import Game
from ..core.history import HistoryMasker
from ..core.rng import derive_seed
from ..equilibrium.sequence_form import Indices, SequenceForm
from ..match.forfeits import ForfeitError, Termination
from ..match.player import GameSetup, Player
from ..match.seeds import USER_SEED_LIMIT


class _Position(NamedTuple):
    """What a seat receives for one decision."""

    set_index: int
    masked_state: object
    history: list[int | None]


class StrategySampler:
    """Asks for a move at every information set that the entrant's own earlier moves lead to.

    A set is reached by playing a game from its start, with the same seeds for the same earlier decisions, so
    an entrant that remembers its game so far behaves as it does in a tournament.
    """

    def __init__(
        self, player: Player, game: Game[object], game_index: int, form: SequenceForm, clock: Clock
    ) -> None:
        self._player, self._game, self._game_index = player, game, game_index
        self._form, self._clock = form, clock
        self._child_sets: defaultdict[int, list[int]] = defaultdict(list)
        for set_index, sequence in enumerate(form.arrays.parent_sequences):
            self._child_sets[sequence].append(set_index)
        self._positions: dict[int, list[_Position]] = {}
        self._played_positions: list[_Position] = []
        """Those of the game in progress."""

    def sample_strategy(self, seed: int, deadline: float) -> Indices | None:
        """Return the sequences that the entrant plays, or None if `perf_counter` passes `deadline` first.

        Raises:
            ForfeitError: The entrant failed, or chose an illegal action.
        """
        sequences = [0]
        pending_paths: list[tuple[int, ...]] = [(set_index,) for set_index in self._child_sets[0]]
        try:
            while pending_paths:
                if perf_counter() > deadline:
                    return None
                path = pending_paths.pop()
                sequences.append(self._request_sequence(path, seed))
                pending_paths += [(*path, child) for child in reversed(self._child_sets[sequences[-1]])]
        finally:
            self._end_game()
        return np.array(sequences, np.int32)

    def _request_sequence(self, path: tuple[int, ...], seed: int) -> int:
        """Return the entrant's choice at the last of `path`, the information sets of one seat in one game."""
        seat, positions = self._form.get_seat(path[0]), self._get_positions(path)
        if not self._played_positions or _get_histories(self._played_positions) != _get_histories(
            positions[:-1]
        ):
            self._end_game()
            agent_seed = derive_seed(seed, "agent", path[0]) % USER_SEED_LIMIT
            self._player.start_game(GameSetup(self._game, self._game_index, 0, seat, agent_seed))
        for position in positions[len(self._played_positions) :]:
            self._played_positions.append(position)
            move_seed = derive_seed(seed, "move", position.set_index) % USER_SEED_LIMIT
            reply = self._player.request_move(position.masked_state, position.history, move_seed, self._clock)
        sequences = self._form.get_sequences(path[-1])
        actions: list[int] = self._form.actions[sequences].tolist()
        if reply.move.action not in actions:
            raise ForfeitError(
                Termination.ILLEGAL, f"returned {reply.move.action}, but the legal actions were {actions}"
            )
        return sequences[actions.index(reply.move.action)]

    def _get_positions(self, path: tuple[int, ...]) -> list[_Position]:
        if path[-1] not in self._positions:
            game, seat, line = self._game, self._form.get_seat(path[0]), self._form.get_line(path[-1])
            state, masker, positions = game.initial(), HistoryMasker(), list[_Position]()
            for ply in range(len(line) + 1):
                state = game.play(state, line[ply - 1]) if ply else state
                if game.player(state) == seat:
                    history = list(masker.mask(game, seat, line[:ply]))
                    positions.append(_Position(path[len(positions)], game.mask_state(state, seat), history))
            self._positions[path[-1]] = positions
        return self._positions[path[-1]]

    def _end_game(self) -> None:
        if self._played_positions:
            self._played_positions = []
            self._player.end_game(0.0)


def _get_histories(positions: list[_Position]) -> list[tuple[int, list[int | None]]]:
    """Return comparable values for `positions`, whose states may hold arrays."""
    return [(position.set_index, position.history) for position in positions]
