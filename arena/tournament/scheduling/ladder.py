"""The ladder format."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from ...errors import InputError
from ...utils.lazy_imports import pd
from ...utils.paired_comparisons import ELO_PER_LOGIT, limit_blas_threads
from .format import PairedRounds, Pairing, TournamentFormat, TournamentPlan
from .ladder_matching import choose_pairings
from .ladder_record import LadderRecord


class LadderHistory:
    """What a ladder has learned from the outcomes that it has read."""

    def __init__(self) -> None:
        self.records: dict[str, LadderRecord] = defaultdict(LadderRecord)
        self.ratings: dict[str, dict[str, float]] = {}
        """The Elo of each current entrant, by game."""
        self.round_count = 0

    def add_outcomes(self, rows: pd.DataFrame) -> None:
        self.round_count = max(self.round_count, int(rows["round"].to_numpy().max(initial=-1)) + 1)
        is_first_seat, game_names = rows["seat"].to_numpy() == 0, rows["game"].to_numpy()
        for game_name, record in self.records.items():
            record.add_outcomes(rows[is_first_seat & (game_names == game_name)])


class Ladder(TournamentFormat):
    """Each round has the pairings that say most about the ranking, until the ratings are settled.

    Only the games since the entrants last changed are scheduled; earlier ones count through their outcomes.
    A caller that supplies each outcome only once, over several plans, passes the same `history` to each.
    """

    def __init__(self, history: LadderHistory | None = None) -> None:
        self._history = history

    def validate_plan(self, plan: TournamentPlan) -> None:
        if plan.ladder is None:
            raise InputError("a ladder is started by `arena ladder` or `arena.run_ladder`, not by format")
        plan.require_two_seats("a ladder")

    def iterate_rounds(
        self, plan: TournamentPlan, read_outcomes: Callable[[], pd.DataFrame]
    ) -> Iterator[PairedRounds]:
        assert plan.ladder is not None
        history, indices = self._history or LadderHistory(), plan.ladder.list_current_indices()
        names, precision = [plan.agent_names[index] for index in indices], plan.ladder.precision
        for game_name in plan.game_names:
            history.records[game_name].set_entrants(names, plan.opening_count)
        while len(names) > 1:
            history.add_outcomes(read_outcomes())
            pairings = []
            for game_index, game_name in enumerate(plan.game_names):
                record = history.records[game_name]
                with limit_blas_threads(len(names)):
                    strengths = record.estimate_strengths()
                    pairs = choose_pairings(record, strengths, precision, plan.seed, history.round_count)
                history.ratings[game_name] = dict(zip(names, strengths.means * ELO_PER_LOGIT, strict=True))
                pairings += [Pairing(game_index, (indices[pair[0]], indices[pair[1]])) for pair in pairs]
            if not pairings:
                return
            yield PairedRounds(pairings, range(history.round_count, history.round_count + 1))

    def count_games(self, plan: TournamentPlan) -> None:
        return None
