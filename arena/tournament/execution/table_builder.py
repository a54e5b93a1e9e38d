"""Converts a recorder's buffers to rows of the `games` and `moves` tables."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...core.rng import GOLDEN_GAMMA, derive_seed
from ...core.rules import CHANCE
from ...match.forfeits import ForfeitError, Termination
from ...match.player import OPENING
from ...match.recorder import GameRecorder
from ...storage.schema import GAMES, MOVES, OUTCOMES
from ...utils.arrow_arrays import convert_strings_to_arrow, convert_to_arrow
from ..archive import OPPONENT_SEPARATOR
from ..manifest import RunManifest
from ..scheduling.schedule import NO_AGENT, ScheduledGames

TERMINATIONS = [termination.value for termination in Termination]


class TableBuilder:
    def __init__(self, manifest: RunManifest, games: ScheduledGames, recorder: GameRecorder) -> None:
        self._manifest, self._games, self._recorder = manifest, games, recorder
        self._agent_names = [agent.name for agent in manifest.agents]
        self._lineups = games.lineups[: recorder.game_count]
        self._ply_counts = np.array(recorder.plies[: recorder.game_count])
        # The remaining arrays have one item for each move.
        move_ints, move_floats = np.asarray(recorder.move_ints), np.asarray(recorder.move_floats)
        self._seats, self._actions, self._nodes, self._depths = move_ints[:, : recorder.move_count]
        self._values, self._seconds = move_floats[:, : recorder.move_count]
        self._plies = np.arange(recorder.move_count)
        self._plies -= np.repeat(self._ply_counts.cumsum() - self._ply_counts, self._ply_counts)
        self._is_decision = (self._seats != CHANCE) & (self._nodes != OPENING)
        # An index into the flattened lineups, or one past their end for a move that no agent chose.
        lineup_offsets = np.arange(0, self._lineups.size, self._lineups.shape[1])
        self._lineup_indices = np.repeat(lineup_offsets, self._ply_counts)
        self._lineup_indices += self._seats
        self._lineup_indices[~self._is_decision] = self._lineups.size

    def build_moves_table(self) -> pa.Table:
        agents = np.append(self._lineups, NO_AGENT).astype(np.int32).take(self._lineup_indices)
        game_ids = np.arange(len(self._lineups)) + self._games.first_id
        replies = self._recorder.replies
        notes = {row: reply.note for row, reply in replies.items() if reply.note is not None}
        columns = {
            "game_id": np.repeat(game_ids, self._ply_counts),
            "ply": self._plies,
            "seat": self._seats,
            "agent": _encode_names(agents, self._agent_names),
            "action": self._actions,
            "nodes": _encode_counts(self._nodes),
            "depth": _encode_counts(self._depths),
            "value": _encode_floats(self._values),
            "seconds": convert_to_arrow(self._seconds, self._is_decision),
            "note": _encode_sparse_text(notes, self._recorder.move_count),
        }
        return _create_table(columns | self._encode_reply_columns(columns["nodes"]), MOVES)

    def build_games_table(
        self,
        forfeits: dict[int, ForfeitError],
        opening_indices: NDArray[np.int64],
        start_positions: dict[int, str],
    ) -> pa.Table:
        """The keys of `forfeits` and `start_positions` are rows of the scheduled games."""
        lineups, games = self._lineups, self._games
        indices = np.flatnonzero(lineups != NO_AGENT)  # One for each row of the table.
        rows, seats = np.divmod(indices, lineups.shape[1])

        def sum_by_seat(values: NDArray[np.float64 | np.int64 | np.bool_] | None) -> NDArray[np.number]:
            return np.bincount(self._lineup_indices, values, lineups.size + 1).take(indices)

        rewards, scores = np.asarray(self._recorder.seat_floats)[:, : len(lineups)]
        outcomes = _compute_outcomes(np.where(lineups == NO_AGENT, np.nan, rewards))
        counted = sum_by_seat(self._nodes >= 0).astype(np.int64)
        is_adjudicated = np.asarray(self._recorder.is_adjudicated)[: len(lineups)]
        terminations, errors = is_adjudicated * TERMINATIONS.index(Termination.ADJUDICATED), {}
        for row, forfeit in forfeits.items():
            terminations[row] = TERMINATIONS.index(forfeit.termination)
            outcomes[row, outcomes[row] == OUTCOMES.index("draw")] = -1  # The other seats have no result.
            errors[int(rows.searchsorted(row)) + forfeit.seat] = forfeit.details
        columns = {
            "game_id": rows + games.first_id,
            "game": _encode_names(games.game_indices[rows], [game.name for game in self._manifest.games]),
            "round": games.rounds[rows],
            "seed": games.seeds[rows],
            "seat": seats,
            "agent": _encode_names(lineups.take(indices), self._agent_names),
            "opponent": self._encode_opponents(rows, seats),
            "outcome": _encode_names(outcomes.take(indices), OUTCOMES),
            "reward": rewards.take(indices),
            "score": _encode_floats(scores.take(indices)),
            "termination": _encode_names(terminations[rows], TERMINATIONS),
            "plies": self._ply_counts[rows],
            "nodes": convert_to_arrow(sum_by_seat(np.maximum(self._nodes, 0)).astype(np.int64), counted > 0),
            "seconds": sum_by_seat(self._seconds).astype(np.float64),
            "decisions": sum_by_seat(None),
            "counted": counted,
            "fingerprint": (self._hash_games(start_positions) + terminations)[rows],
            "error": _encode_sparse_text(errors, len(rows)),
            "opening": _encode_counts(opening_indices[rows]),
            "start_position": _encode_sparse_text(start_positions, len(lineups)).take(convert_to_arrow(rows)),
            "rating": pa.nulls(len(rows), pa.float64()),
        }
        return _create_table(columns, GAMES)

    def _encode_reply_columns(self, nodes: pa.Array) -> dict[str, pa.Array]:
        """A move with no recorded reply has `nodes` as its count, no built-in search and no setup time."""
        move_count, counted_nodes = self._recorder.move_count, nodes
        used_builtin_search, setup_seconds = np.zeros(move_count, np.bool_), np.zeros(move_count)
        if replies := self._recorder.replies:
            rows, counts = list(replies), self._nodes.copy()
            counts[rows] = [reply.counted_nodes for reply in replies.values()]
            used_builtin_search[rows] = [reply.used_builtin_search for reply in replies.values()]
            setup_seconds[rows] = [reply.setup_seconds for reply in replies.values()]
            counted_nodes = _encode_counts(counts)
        return {
            "counted_nodes": counted_nodes,
            "used_builtin_search": convert_to_arrow(used_builtin_search, self._is_decision),
            "setup_seconds": convert_to_arrow(setup_seconds, self._is_decision),
        }

    def _encode_opponents(self, rows: NDArray[np.intp], seats: NDArray[np.intp]) -> pa.Array:
        names = self._agent_names
        if set(self._manifest.seat_counts) == {2}:
            return _encode_names(self._lineups[rows, 1 - seats], names)
        lineups, lineup_indices = np.unique(self._lineups, axis=0, return_inverse=True)
        opponents = [
            OPPONENT_SEPARATOR.join(sorted(names[agent] for agent in lineup if agent not in (NO_AGENT, own)))
            for lineup in lineups.tolist()
            for own in lineup
        ]
        indices = convert_to_arrow(lineup_indices[rows] * lineups.shape[1] + seats)
        return convert_strings_to_arrow(opponents).take(indices).dictionary_encode()

    def _hash_games(self, start_positions: dict[int, str]) -> NDArray[np.int64]:
        """A 53-bit hash of each game's start position and move sequence."""
        prefix_sums = np.zeros(len(self._plies) + 1, np.int64)
        mixed = np.left_shift(self._plies, 20, out=prefix_sums[1:])
        mixed |= self._actions + 1
        for shift in (29, 32):
            mixed *= GOLDEN_GAMMA
            mixed ^= mixed >> shift
        mixed.cumsum(out=mixed)
        hashes: NDArray[np.int64] = np.diff(prefix_sums[np.append(0, self._ply_counts.cumsum())]) >> 11
        for row, start_position in start_positions.items():
            hashes[row] ^= derive_seed(0, start_position) % 2**52
        return hashes


def _create_table(columns: dict[str, pa.Array | NDArray[np.number]], schema: pa.Schema) -> pa.Table:
    arrays = (columns[name] for name in schema.names)
    return pa.table(
        [convert_to_arrow(array) if isinstance(array, np.ndarray) else array for array in arrays],
        schema=schema,
    )


def _encode_counts(values: NDArray[np.integer]) -> pa.Array:
    return convert_to_arrow(values, values >= 0)


def _encode_floats(values: NDArray[np.float64]) -> pa.Array:
    return convert_to_arrow(values, ~np.isnan(values))


def _encode_names(codes: NDArray[np.integer], names: list[str]) -> pa.Array:
    """A dictionary column in which a negative code is null."""
    indices = _encode_counts(codes.astype(np.int32, copy=False))
    return pa.DictionaryArray.from_arrays(indices, convert_strings_to_arrow(names), safe=False)


def _encode_sparse_text(text_by_row: dict[int, str], row_count: int) -> pa.Array:
    codes_by_text: dict[str, int] = {}
    codes = np.full(row_count, -1, np.int32)
    codes[list(text_by_row)] = [
        codes_by_text.setdefault(text, len(codes_by_text)) for text in text_by_row.values()
    ]
    return _encode_names(codes, list(codes_by_text))


def _compute_outcomes(rewards: NDArray[np.float64]) -> NDArray[np.integer]:
    """Indices into `OUTCOMES`: a unique highest reward wins, and seats that share the highest draw.

    A seat with no opponent is compared with a reward of 0.
    """
    by_seat = rewards.T.copy()  # NumPy is slow to reduce a short last axis.
    is_alone = np.isnan(by_seat[1:]).all(axis=0)
    by_seat = np.vstack([by_seat, np.where(is_alone, 0.0, np.nan)])
    is_highest = by_seat == np.fmax.reduce(by_seat)
    return np.where(is_highest[:-1], is_highest.sum(axis=0) > 1, OUTCOMES.index("loss")).T
