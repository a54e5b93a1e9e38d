"""The points and tie-breaks of a Swiss."""

from collections import Counter

from ...utils.lazy_imports import pd
from .format import POINTS, TournamentPlan

BYE_POINTS = 2 * POINTS["win"]
"""A bye counts as winning both games of its round."""
_KEYS = ["game", "agent"]


def compute_tie_breaks(plan: TournamentPlan, outcomes: pd.DataFrame) -> pd.DataFrame:
    """`points`, `buchholz` and `sonneborn_berger`, indexed by game and agent.

    Buchholz sums the opponent's points over an agent's games, and Sonneborn-Berger weights each term by the
    points that the agent scored in that game.
    """
    index = pd.MultiIndex.from_product([plan.game_names, plan.agent_names], names=_KEYS)
    scores = outcomes["outcome"].map(POINTS).astype(float)

    def sum_by_agent(values: pd.Series) -> pd.Series:
        return values.groupby([outcomes[key] for key in _KEYS]).sum().reindex(index, fill_value=0)

    points = sum_by_agent(scores)
    bye_counts = Counter(_list_byes(plan, outcomes))
    points += [BYE_POINTS * bye_counts[key] for key in index]
    opponents = pd.MultiIndex.from_frame(outcomes[["game", "opponent"]])
    opponent_points = pd.Series(points.reindex(opponents).to_numpy(), outcomes.index)
    return pd.DataFrame(
        {
            "points": points,
            "buchholz": sum_by_agent(opponent_points),
            "sonneborn_berger": sum_by_agent(opponent_points * scores),
        }
    )


def _list_byes(plan: TournamentPlan, outcomes: pd.DataFrame) -> list[tuple[str, str]]:
    """The game and agent of each bye, once all the other agents have played in its round."""
    byes = []
    rounds = outcomes.groupby(["game", "round"])["agent"].unique().reset_index()
    for game, round_index, names in rounds.itertuples(index=False):
        stage = next(stage for stage in plan.stages if round_index < stage.round_count)
        absent_names = set(plan.agent_names[: stage.agent_count]).difference(names)
        if len(absent_names) == 1:
            byes.append((game, absent_names.pop()))
    return byes
