"""Reduces the `games` table to the sufficient statistics of every rate and rating.

The statistics are additive over chunks of the table, so a run of any length is analysed in little memory.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ..errors import InputError, make_unknown_name_error
from ..storage.schema import GAMES
from ..utils.lazy_imports import pd
from ..utils.memory import release_free_memory
from .cells import CellAccumulator
from .columns import Columns, concatenate_rows, convert_to_frame, require_columns, select_rows
from .comparisons import COMPARISON_COLUMNS, sum_comparisons
from .game_rows import OPTIONAL_COLUMNS, REQUIRED_COLUMNS, NameEncoder, decode_rows
from .groups import find_run_starts
from .mean_scores import sum_scores

NO_OPPONENT = ""
"""The `opponent` of a game of one seat."""
_AGENT_COLUMNS = ("agent", "opponent", "other_agent")


@dataclass(frozen=True, eq=False)
class AggregatedGames:
    """The sufficient statistics of a `games` table, as `aggregate_games` returns them.

    Its tables are NumPy columns, in which a name is an index into `game_names` or `agent_names`.

    Attributes:
        game_names: The sorted names of games, which may include some without a row.
        agent_names: Likewise, the names of agents and opponents.
        cells: A row for each game, agent, opponent and seat, in that order.
        score_sums: Sums of scores, with a row for each chunk, game and agent.
        comparisons: The results between each two agents in games of three or more seats. Without such a
            game it has no columns.
        unseated_games: The names of the games whose seats are arbitrary, and so have no advantage.
    """

    game_names: np.ndarray
    agent_names: np.ndarray
    cells: Columns
    score_sums: Columns
    comparisons: Columns
    unseated_games: frozenset[str] = frozenset()


def aggregate_games(games: pd.DataFrame | Iterable[pd.DataFrame]) -> AggregatedGames:
    """Reduce a `games` table once, for use in several analyses.

    Args:
        games: A `games` table, or chunks of one. A seat-swapped pair must not span two chunks.

    Returns:
        Statistics that the rate and rating functions accept in place of the table.

    Raises:
        InputError: A required column is missing.
    """
    frames = games if isinstance(games, Iterable) and not isinstance(games, pd.DataFrame) else [games]
    return aggregate_chunks(map(_convert_frame, frames))


def aggregate_chunks(
    chunks: Iterable[pa.Table], unseated_games: frozenset[str] = frozenset()
) -> AggregatedGames:
    """As `aggregate_games`, for Arrow tables."""
    games, agents, cells = NameEncoder(), NameEncoder(), CellAccumulator()
    score_sums, comparisons = [], []
    for chunk in chunks:
        rows = decode_rows(chunk, games, agents)
        if (has_third_seat := rows["seat"] > 1).any():
            is_compared = np.isin(rows["game"], rows["game"][has_third_seat])
            comparisons.append(sum_comparisons(select_rows(rows, is_compared)))
        # The seats that remain when one of three or more forfeits have no result.
        if (is_void := np.isnan(rows["points"]) | rows["is_forfeited"] & (rows["points"] == 0.5)).any():
            rows = select_rows(rows, ~is_void)
        score_sums.append(sum_scores(rows, cells.add_rows(rows)))
        if len(score_sums) > 1:  # The growing sums fragment the heap. A short run has one chunk.
            del chunk, rows
            release_free_memory()
    if not score_sums:  # An empty chunk supplies the columns.
        return aggregate_chunks([GAMES.empty_table()])
    (game_names, game_codes), (agent_names, agent_codes) = games.sort_names(), agents.sort_names()
    return AggregatedGames(
        game_names,
        agent_names,
        cells.build_cells(game_codes, agent_codes),
        _replace_codes(concatenate_rows(score_sums), game_codes, agent_codes),
        _replace_codes(concatenate_rows(comparisons), game_codes, agent_codes),
        unseated_games,
    )


def ensure_aggregated(games: pd.DataFrame | AggregatedGames) -> AggregatedGames:
    return games if isinstance(games, AggregatedGames) else aggregate_games(games)


def decode_names(table: Columns, games: AggregatedGames) -> Columns:
    return _replace_codes(table, games.game_names, games.agent_names)


def build_frame(table: Columns, games: AggregatedGames) -> pd.DataFrame:
    return convert_to_frame(decode_names(table, games))


def split_by_game(table: Columns) -> dict[int, Columns]:
    """Return a view of each game's rows in `table`, which is sorted by game."""
    bounds = [*find_run_starts(table["game"]), None]
    return {
        int(table["game"][start]): select_rows(table, slice(start, stop)) for start, stop in pairwise(bounds)
    }


def resolve_game_name(games: AggregatedGames, game: str | None) -> str:
    """Return `game` if it occurs in `games`, or the only game's name if `game` is None."""
    names = [games.game_names[code] for code in split_by_game(games.cells)]
    if game is None and len(names) != 1:
        raise InputError(
            f"game is required, and must be one of {', '.join(names)}"
            if names
            else "no games have been played"
        )
    if game is not None and game not in names:
        raise make_unknown_name_error("game", game, names)
    return game or str(names[0])


def _convert_frame(games: pd.DataFrame) -> pa.Table:
    require_columns(games, "games", REQUIRED_COLUMNS)
    if (games["seat"] > 1).any():
        require_columns(games, "games", COMPARISON_COLUMNS)
    names = games.columns.intersection([*REQUIRED_COLUMNS, *OPTIONAL_COLUMNS])
    return pa.table({name: pa.array(games[name]) for name in names})


def _replace_codes(table: Columns, game_values: np.ndarray, agent_values: np.ndarray) -> Columns:
    lookups = {"game": game_values} | dict.fromkeys(_AGENT_COLUMNS, agent_values)
    return {name: lookups[name][values] if name in lookups else values for name, values in table.items()}
