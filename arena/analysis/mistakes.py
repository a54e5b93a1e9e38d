"""Move accuracy, measured against exact action values."""

from collections.abc import Iterable
from typing import NamedTuple

from ..core.game import Game
from ..errors import HiddenInformationError
from ..match.replay import Replay
from ..utils.lazy_imports import pd
from .columns import require_columns
from .solver_oracle import SolverOracle

MIN_MISTAKE_COST = 0.01
"""The smallest loss of expected score that is a mistake. Smaller losses occur only in games of chance."""

type BetterMoves = dict[int, dict[int, str]]
"""Keyed by game id, then by ply."""


class _Judgement(NamedTuple):
    """All fields are None for an unsolved position."""

    better: str | None = None
    best_score: float | None = None
    cost: float | None = None
    critical: bool | None = None
    mistake: bool | None = None


def judge_moves(replays: Iterable[Replay], oracle: SolverOracle) -> pd.DataFrame:
    """Build the table of `Results.judged_moves`.

    Each game is solved backwards from its end, up to the first position that `oracle` cannot solve.
    Games of hidden information are skipped.

    Raises:
        HiddenInformationError: Every game hides information.
    """
    rows, skipped_names = [], set()
    for replay in replays:
        if replay.game.hides_information:
            skipped_names.add(replay.name)
            continue
        is_solvable = True
        for move, state in reversed(list(zip(replay.moves, replay.states, strict=False))):
            if move.agent is None:
                continue
            scores = oracle.get_action_scores(replay, state) if is_solvable else None
            is_solvable = scores is not None
            judgement = _judge_action(replay.game, state, move.action, scores) if scores else _Judgement()
            action_name = replay.game.format_move(state, move.action)
            rows.append((replay.name, replay.game_id, move.ply, move.agent, action_name, *judgement))
    if skipped_names and not rows:
        raise HiddenInformationError(
            f"moves cannot be judged in a game of hidden information ({', '.join(sorted(skipped_names))}), "
            "because the solver would judge them by what their seats could not see"
        )
    table = pd.DataFrame(rows, columns=["game", "game_id", "ply", "agent", "played", *_Judgement._fields])
    table = table.astype({"best_score": float, "cost": float, "critical": "boolean", "mistake": "boolean"})
    return table.sort_values(["game_id", "ply"], ignore_index=True)


def _judge_action[State](
    game: Game[State], state: State, action: int, scores: dict[int, float]
) -> _Judgement:
    best_action = max(scores, key=scores.__getitem__)
    best_score = scores[best_action]
    cost = best_score - scores[action]
    is_mistake = cost >= MIN_MISTAKE_COST
    return _Judgement(
        better=game.format_move(state, best_action) if is_mistake else None,
        best_score=best_score,
        cost=cost,
        critical=best_score - min(scores.values()) >= MIN_MISTAKE_COST,
        mistake=is_mistake,
    )


def index_better_moves(judged_moves: pd.DataFrame) -> BetterMoves:
    """Index the better move of each mistake by game id and ply, for display in a replay."""
    better_moves: BetterMoves = {}
    for row in judged_moves[judged_moves["mistake"].fillna(False)].to_dict("records"):
        better_moves.setdefault(row["game_id"], {})[row["ply"]] = row["better"]
    return better_moves


def compute_accuracy(judged_moves: pd.DataFrame) -> pd.DataFrame:
    """Compute the fraction of critical moves in which each agent made no mistake.

    Args:
        judged_moves: Rows of `Results.judged_moves`.

    Returns:
        A row for each game and agent, with counts of `moves`, `solved`, `unknown` (unsolved), `critical` and
        `mistakes`, and the `accuracy`, which is null without a critical move.

    Raises:
        InputError: A required column is missing.
    """
    require_columns(judged_moves, "judged_moves", ["game", "agent", "ply", "cost", "critical", "mistake"])
    table = judged_moves.groupby(["game", "agent"], as_index=False).agg(
        moves=("ply", "size"),
        solved=("cost", "count"),
        critical=("critical", "sum"),
        mistakes=("mistake", "sum"),
    )
    table = table.astype({"critical": int, "mistakes": int})
    table.insert(4, "unknown", table["moves"] - table["solved"])
    return table.assign(accuracy=1 - table["mistakes"] / table["critical"].where(table["critical"] > 0))


def find_mistakes(judged_moves: pd.DataFrame, count: int = 3) -> pd.DataFrame:
    """Find each agent's costliest mistakes in each game.

    Ties go to the later ply, where a mistake is easier for a reader to verify.

    Args:
        judged_moves: Rows of `Results.judged_moves`.
        count: The maximum number of rows for each game and agent.

    Returns:
        A row for each mistake, with `game`, `agent`, `game_id`, `ply`, the move `played`, a `better` move,
        its `best_score` and the `cost` in expected score.

    Raises:
        InputError: A required column is missing.
    """
    columns = ["game", "agent", "game_id", "ply", "played", "better", "best_score", "cost"]
    require_columns(judged_moves, "judged_moves", [*columns, "mistake"])
    mistakes = judged_moves[judged_moves["mistake"].fillna(False)]
    mistakes = mistakes.sort_values(["cost", "ply"], ascending=False, kind="stable")
    costliest = mistakes.groupby(["game", "agent"]).head(count)
    return costliest[columns].sort_values(["game", "agent"], kind="stable", ignore_index=True)
