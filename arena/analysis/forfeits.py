"""Forfeit counts by agent and cause."""

from ..match.forfeits import NON_FORFEIT_TERMINATIONS
from ..utils.lazy_imports import pd
from .columns import require_columns

FORFEIT_COLUMNS = ["game_id", "agent", "termination", "error"]


def count_forfeits(games: pd.DataFrame) -> pd.DataFrame:
    """Count the games that each agent forfeited for each cause.

    Args:
        games: A `games` table.

    Returns:
        A row for each `agent` and `termination`, with the number of `forfeits`, and the `game_id` and
        `error` (the traceback) of the first.

    Raises:
        InputError: A required column is missing.
    """
    require_columns(games, "games", FORFEIT_COLUMNS)
    forfeits = games[games["error"].notna()].astype({"agent": str, "termination": str, "error": str})
    groups = forfeits.sort_values("game_id", kind="stable").groupby(["agent", "termination"], as_index=False)
    return groups.agg(forfeits=("game_id", "size"), game_id=("game_id", "first"), error=("error", "first"))


def mark_forfeits(games: pd.DataFrame) -> pd.Series:
    """Whether each row of a `games` table is that of the agent that forfeited its game."""
    return (games["outcome"] == "loss") & ~games["termination"].isin(NON_FORFEIT_TERMINATIONS)
