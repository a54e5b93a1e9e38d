"""The knockout format."""

from collections.abc import Callable, Iterator

from ...errors import InputError
from ...utils.lazy_imports import pd
from .bracket import Bracket, Match
from .format import PairedRounds, Pairing, TournamentFormat, TournamentPlan


class Knockout(TournamentFormat):
    """Single elimination. A match is the plan's number of rounds of every game, and then any tie-breaks."""

    def validate_plan(self, plan: TournamentPlan) -> None:
        plan.reject_baselines()
        plan.require_two_seats("a knockout")
        if len(plan.stages) > 1:
            raise InputError("a knockout's bracket is fixed, so it takes no late entrant and no more rounds")

    def iterate_rounds(
        self, plan: TournamentPlan, read_outcomes: Callable[[], pd.DataFrame]
    ) -> Iterator[PairedRounds]:
        bracket, first_round = Bracket(plan), 0
        indices = {name: index for index, name in enumerate(plan.agent_names)}
        while True:
            bracket.add_outcomes(read_outcomes())
            if not (matches := [match for match in bracket.list_matches() if not match.winner]):
                return
            pairings = [
                Pairing(game_index, (indices[match.agent], indices[match.opponent]))
                for game_index in range(len(plan.game_names))
                for match in matches
            ]
            is_tie_break = matches[0].games > 0
            rounds = range(first_round, first_round + (1 if is_tie_break else plan.stages[-1].round_count))
            yield PairedRounds(pairings, rounds)
            first_round = rounds.stop

    def count_games(self, plan: TournamentPlan) -> None:
        return None

    def compute_ranking(
        self, plan: TournamentPlan, read_outcomes: Callable[[], pd.DataFrame]
    ) -> pd.DataFrame:
        """`rounds_won` counts byes too, so agents that lose in the same round are equal."""
        winners = self.build_bracket(plan, read_outcomes)["winner"]
        index = pd.MultiIndex.from_product([plan.game_names, plan.agent_names], names=["game", "agent"])
        counts = winners.value_counts().reindex(index.get_level_values("agent"), fill_value=0)
        return pd.DataFrame({"rounds_won": counts.to_numpy()}, index)

    def build_bracket(self, plan: TournamentPlan, read_outcomes: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        bracket = Bracket(plan)
        bracket.add_outcomes(read_outcomes())
        return pd.DataFrame(bracket.list_matches(), columns=list(Match._fields))
