"""Plays batches of games in one process."""

import logging
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from ...adapters.referee_rules import compile_referee_rules
from ...compiler.kernel import bind_kernel
from ...core.agent import NO_CLOCK
from ...core.game import Game
from ...core.notation import create_start_state
from ...core.primitives import read_clock
from ...errors import GameError, InputError, prefix_errors
from ...isolation.pool import AgentProcessPool
from ...loading.descriptor import Descriptor
from ...match.forfeits import ForfeitError
from ...match.local_player import create_local_player
from ...match.player import GameSetup, Player
from ...match.recorded_games import CompiledMoveSource, RecordedGames
from ...match.recorder import SECONDS, GameRecorder
from ...match.rule_checks import check_rules
from ...match.timed_players import TimedPlayers
from ...storage.schema import NO_OPENING, ResultBatch
from ...utils.progress import create_progress_bar
from ...utils.tracebacks import format_user_traceback
from ..manifest import RunManifest
from ..openings import EMPTY_OPENING, Opening, OpeningSequence
from ..scheduling.schedule import NO_AGENT, ScheduledGames
from .table_builder import TableBuilder

MAX_BATCH_SECONDS = 0.5
"""After this long a batch stops at the end of a pair, so that results are stored promptly."""

_logger = logging.getLogger(__name__)


class BatchRunner:
    def __init__(self, manifest: RunManifest, pool: AgentProcessPool) -> None:
        self._manifest, self.pool = manifest, pool
        self._games = [descriptor.make_game() for descriptor in manifest.games]
        self._recorder = GameRecorder(max(manifest.seat_counts))
        self._seed_scheme = manifest.create_seed_scheme()
        self._adjudication_rules = manifest.config.adjudication_rules
        self._openings = manifest.openings and OpeningSequence(
            manifest.openings, manifest.config.seed, self._games
        )
        self._trusted_agents = {
            index: descriptor.make_agent()
            for index, descriptor in enumerate(manifest.agents)
            if not descriptor.isolated
        }
        self._local_players = [
            create_local_player(descriptor, manifest.config.in_process, self._trusted_agents.get(index))
            for index, descriptor in enumerate(manifest.agents)
        ]
        self._instant_agent = next((agent for agent in self._trusted_agents.values() if agent.instant), None)
        self._is_instant = np.zeros(len(manifest.agents) + 1, np.bool_)
        """By agent index. The last item is that of `NO_AGENT`."""
        self._is_instant[NO_AGENT] = True
        for index, agent in self._trusted_agents.items():
            is_same_class = type(agent) is type(self._instant_agent)
            self._is_instant[index] = is_same_class and not manifest.agents[index].keep_state
        self._is_compilable = np.array([game.compiled and game.variant(0) is game for game in self._games])
        self._kernels: dict[int, Callable[..., None]] = {}
        self._has_engine = any(agent.engine for agent in manifest.agents)
        self._referee_games: dict[int, Game[object]] = {}
        self._last_variant: dict[tuple[int, int], tuple[Game[object], int]] = {}

    def prepare(self, progress: bool | None) -> None:
        """Check every game, check the trusted agents' options against it, and compile."""
        games = list(zip(self._manifest.games, self._games, strict=True))
        for descriptor, game in create_progress_bar(progress, "game", games, desc="Compiling"):
            try:
                if descriptor.has_user_code:
                    check_rules(game.variant(0))
                for index, agent in self._trusted_agents.items():
                    with prefix_errors(f"{self._manifest.agents[index].name} at {descriptor.name}"):
                        agent.prepare(game.variant(0))
            except InputError:
                raise
            except Exception as error:
                raise _create_game_error(descriptor, error) from error

    def precompile(self, fraction: float) -> None:
        """Compile the first `fraction` of what `prepare` compiles, in reverse order, to fill the cache."""
        pairs = list(product(self._games, self._trusted_agents.values()))
        for game, agent in reversed(pairs[: round(fraction * len(pairs))]):
            with suppress(Exception):  # `prepare` reports it.
                agent.prepare(game.variant(0))

    def estimate_kernel_count(self) -> int:
        agent_classes = {type(agent) for agent in self._trusted_agents.values() if not agent.instant}
        return len(agent_classes) * sum(game.compiled for game in self._games)

    def play_batch(self, games: ScheduledGames) -> ResultBatch:
        """Play `games`, or as many pairs as fit in `MAX_BATCH_SECONDS` and in the recorder."""
        start_time, recorder = perf_counter(), self._recorder
        deadline = start_time + MAX_BATCH_SECONDS
        recorder.clear()
        forfeits: dict[int, ForfeitError] = {}
        start_positions: dict[int, str] = {}
        opening_indices = (
            self._openings.get_indices(games.rounds)
            if self._openings
            else np.full(len(games.seeds), NO_OPENING)
        )
        span_ends = self._find_compiled_spans(games, opening_indices)
        while (row := recorder.game_count) < len(games.seeds):
            if row and games.rotations[row] == 0 and (recorder.is_full or perf_counter() > deadline):
                break
            game_index = int(games.game_indices[row])
            try:
                opening = self._get_opening(game_index, int(opening_indices[row]))
                if span_ends[row] > row:
                    self._play_compiled_span(games, slice(row, span_ends[row]), opening, deadline)
                elif forfeit := self._play_game(games, row, opening):
                    _logger.debug(
                        "Seat %d forfeits game %d: %s",
                        forfeit.seat,
                        games.first_id + row,
                        forfeit.termination,
                    )
                    forfeits[row] = forfeit
            except (Exception, SystemExit) as error:
                raise _create_game_error(self._manifest.games[game_index], error) from error
            if opening.start_position is not None:
                start_positions |= dict.fromkeys(range(row, recorder.game_count), opening.start_position)
        builder = TableBuilder(self._manifest, games, recorder)
        return ResultBatch(
            range(games.first_id, games.first_id + recorder.game_count),
            builder.build_games_table(forfeits, opening_indices, start_positions),
            builder.build_moves_table(),
            self.pool.take_output(),
            perf_counter() - start_time,
        )

    def close(self) -> None:
        """Release the buffers and every player, including those of a game that an error interrupted."""
        self.pool.close()
        for player in filter(None, self._local_players):
            player.close()
        # A new recorder's pages are not resident until they are written.
        self._kernels, self._recorder = {}, GameRecorder(max(self._manifest.seat_counts))

    def _get_opening(self, game_index: int, opening_index: int) -> Opening:
        return self._openings.get_opening(game_index, opening_index) if self._openings else EMPTY_OPENING

    def _find_compiled_spans(
        self, games: ScheduledGames, opening_indices: NDArray[np.int64]
    ) -> NDArray[np.intp]:
        """For each row that a kernel can play, the end of the rows with its kernel and opening; else 0."""
        is_instant = self._is_instant[games.lineups.T.copy()].all(axis=0)
        kernel_indices = np.where(
            is_instant & self._is_compilable[games.game_indices], games.game_indices, -1
        )
        ends = np.append(
            np.flatnonzero(np.diff(kernel_indices) | np.diff(opening_indices)) + 1, len(kernel_indices)
        )
        return np.where(kernel_indices < 0, 0, np.repeat(ends, np.diff(ends, prepend=0)))

    def _play_compiled_span(
        self, games: ScheduledGames, rows: slice, opening: Opening, deadline: float
    ) -> None:
        game_index, recorder = int(games.game_indices[rows.start]), self._recorder
        game = self._games[game_index]
        arguments = (
            create_start_state(game, opening.start_position),
            opening.actions,
            games.seeds[rows],
            games.rotations[rows],
            read_clock() + deadline - perf_counter(),
        )
        if game_index not in self._kernels:
            selector = self._instant_agent.create_selector(game) if self._instant_agent else None
            assert selector is not None
            recorded = RecordedGames(
                game,
                CompiledMoveSource(selector),
                recorder,
                self._manifest.config.opening,
                adjudication=self._adjudication_rules,
            )
            self._kernels[game_index] = bind_kernel(
                RecordedGames.play_games, recorded, *arguments, compiled=True
            )
        start_time, first_move = perf_counter(), recorder.move_count
        self._kernels[game_index](*arguments)
        seconds = np.asarray(recorder.move_floats)[SECONDS, first_move : recorder.move_count]
        seconds += (perf_counter() - start_time) / max(len(seconds), 1)

    def _play_game(self, games: ScheduledGames, row: int, opening: Opening) -> ForfeitError | None:
        """Play and record one game, and return the forfeit that ended it, if any."""
        config, scheme, recorder = self._manifest.config, self._seed_scheme, self._recorder
        game_index = int(games.game_indices[row])
        seed, rotation = int(games.seeds[row]), int(games.rotations[row])
        game, variant_seed = self._get_variant(game_index, seed)
        game_id, start_position = games.first_id + row, opening.start_position
        players: list[Player] = []
        move_streams, shares_chance, forfeit = [], True, None
        try:
            for seat, agent_index in enumerate(games.lineups[row, : game.seats].tolist()):
                agent = self._manifest.agents[agent_index]
                agent_seed = scheme.derive_agent_seed(seed, rotation, seat) if agent.isolated else 0
                setup = GameSetup(game, game_index, variant_seed, seat, agent_seed, game_id, start_position)
                players.append(self._start_player(agent_index, setup))
                has_own_stream = agent.isolated and not agent.engine
                move_stream = scheme.derive_move_stream(seed, rotation, seat) if has_own_stream else None
                move_streams.append(move_stream)
                if agent.keep_state and scheme.separates_chance:
                    shares_chance = False
            # A debugger may pause for any length of time.
            moves = TimedPlayers(
                players, move_streams, NO_CLOCK if config.in_process else config.initial_clock, recorder
            )
            referee_game = self._get_referee_game(game_index, game)
            recorded = RecordedGames(
                referee_game, moves, recorder, config.opening, shares_chance, self._adjudication_rules
            )
            start_state = create_start_state(game, start_position)
            recorded.play_game(recorded.play_opening(start_state, opening.actions), seed, rotation)
        except ForfeitError as error:
            forfeit = error
            recorder.record_forfeit(game.seats, error.seat)
        for seat, player in enumerate(players):
            player.end_game(recorder.get_last_reward(seat))
        return forfeit

    def _get_referee_game(self, game_index: int, variant: Game[object]) -> Game[object]:
        """Compiled rules repay their loading only with engines, which may move faster than the rules."""
        if not (self._has_engine and self._is_compilable[game_index]):
            return variant
        if game_index not in self._referee_games:
            self._referee_games[game_index] = compile_referee_rules(variant)
        return self._referee_games[game_index]

    def _start_player(self, agent_index: int, setup: GameSetup) -> Player:
        player = self._local_players[agent_index] or self.pool.get_player(self._manifest.agents[agent_index])
        try:
            player.start_game(setup)
        except ForfeitError as forfeit:
            forfeit.seat = setup.seat
            raise
        return player

    def _get_variant(self, game_index: int, game_seed: int) -> tuple[Game[object], int]:
        """The variant and its seed. A pair shares one object, and so the kernels that are bound to it."""
        key = (game_index, game_seed)
        if key not in self._last_variant:
            variant_seed = self._seed_scheme.derive_variant_seed(game_seed)
            self._last_variant = {key: (self._games[game_index].variant(variant_seed), variant_seed)}
        return self._last_variant[key]


def _create_game_error(descriptor: Descriptor, error: BaseException) -> GameError:
    details = str(error) if isinstance(error, GameError) else format_user_traceback(error)
    return GameError(f"the game {descriptor.name} failed, which no agent is charged with:\n{details}")
