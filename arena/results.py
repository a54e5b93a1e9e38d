"""`Results`: the tables of stored runs, and their analyses."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from . import analysis
from . import report as reporting
from .analysis.aggregation import resolve_game_name
from .analysis.archive_scans import (
    aggregate_archive,
    count_terminations,
    index_games,
    select_games,
    sum_moves,
)
from .analysis.columns import Columns, convert_to_columns, convert_to_frame
from .analysis.exploitability import measure_runs
from .analysis.forfeits import FORFEIT_COLUMNS
from .analysis.game_rows import OPTIONAL_COLUMNS, REQUIRED_COLUMNS
from .analysis.grades import compute_grades
from .analysis.mistakes import judge_moves
from .analysis.ranks import apply_format_ranking
from .analysis.search_cost import summarize_effort
from .analysis.similarity import DEFAULT_POSITION_COUNT, DEFAULT_PROBE_SECONDS, find_similar_pairs
from .analysis.solver_oracle import DEFAULT_NODE_LIMIT, SolverOracle
from .analysis.standings import rank_agents, select_cost
from .errors import InputError, check_range
from .match.forfeits import Termination
from .match.replay import Replay
from .report.pseudonyms import KEY_FILE, assign_pseudonyms, list_private_names
from .report.redaction import AnonymousRedactor, Redactor, remove_directories, shorten_archive_names
from .report.tables import format_text, summarize_standings
from .tournament.archive import Archive
from .tournament.exploitability import DEFAULT_SAMPLE_COUNT, DEFAULT_TIME_LIMIT, SamplingSettings
from .tournament.format_tables import FormatTables
from .tournament.notices import list_run_notices, list_sandbox_warnings
from .tournament.students import find_students
from .utils.lazy_imports import pd
from .utils.text import escape_line

DEFAULT_JUDGED_GAME_COUNT = 500
MAX_NOTEBOOK_ROWS = 100


class Results:
    """The games that one or more run directories held when this object was created.

    `arena.run`, `arena.resume` and `arena.load` return one. Each table is read on first use.

    Attributes:
        directory: The directory of the first run.
        settings: The stored settings of the first run.
        archive: The reader of the stored rows, for Arena's own use.
    """

    def __init__(self, runs: list[Path] | Archive) -> None:
        self.archive = runs if isinstance(runs, Archive) else Archive(runs)
        self.directory = self.archive.directories[0]
        self.settings = self.archive.runs[0].manifest
        self._judged_moves_cache: dict[tuple[int, int], pd.DataFrame] = {}

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each seat of each game."""
        return self.archive.read_table("games")

    @cached_property
    def moves(self) -> pd.DataFrame:
        """A row for each move or chance event."""
        return self.archive.read_table("moves")

    @property
    def left_out(self) -> dict[str, str]:
        """The error message for each file in a directory of agents that failed to load."""
        return {file: reason for run in self.archive.runs for file, reason in run.manifest.left_out.items()}

    @property
    def absent_students(self) -> dict[str, str]:
        """The reason why each student who was left out, was removed or sent nothing has no entrant."""
        return find_students(self.archive).absent

    @property
    def baselines(self) -> list[str]:
        """The names of the agents that were entered as baselines."""
        names = (run.get_name(name) for run in self.archive.runs for name in run.manifest.baselines)
        return list(dict.fromkeys(names))

    @property
    def complete(self) -> bool:
        """Whether every scheduled game has been played."""
        return self.archive.is_complete

    @property
    def seed(self) -> int:
        """The seed of the first run, whether it was given or drawn."""
        return self.settings.config.seed

    @property
    def sandbox_warnings(self) -> list[str]:
        """A sentence for each way in which agents from files or programs ran unrestricted."""
        warnings = (list_sandbox_warnings(run.manifest) for run in self.archive.runs)
        return list(dict.fromkeys(chain.from_iterable(warnings)))

    @cached_property
    def termination_counts(self) -> Mapping[str, int]:
        """The number of games with each `termination` that occurs, for Arena's own use."""
        return count_terminations(self.archive)

    @property
    def adjudicated_count(self) -> int:
        """The number of games that were ended by adjudication."""
        return self.termination_counts.get(Termination.ADJUDICATED, 0)

    @property
    def notices(self) -> list[str]:
        """The lines that follow the standings: adjudications, secret seeds, skipped imports and warnings."""
        count = self.adjudicated_count
        adjudication_lines = [f"Adjudicated games: {count:,}"] if count else []
        run_notices = (list_run_notices(run.manifest) for run in self.archive.runs)
        return [*adjudication_lines, *chain.from_iterable(run_notices), *self.sandbox_warnings]

    def exclude(self, *agents: str) -> Results:
        """Return these results without some entrants. The run's files do not change.

        Args:
            *agents: The names of the entrants, whose games are dropped from every table.

        Returns:
            The results of the other games, which keep their ids.

        Raises:
            InputError: A name is unknown.
        """
        return Results(self.archive.exclude(agents)) if agents else self

    # Playing strength.

    def standings(self, by_game: bool = True) -> pd.DataFrame:
        """Compute each agent's rank, record, rating and mean score, best first.

        Args:
            by_game: Whether to rank each game separately. Otherwise there is one ranking over all games.

        Returns:
            A row for each game and agent, or for each agent, with the columns of
            `arena.analysis.compute_standings`. Agents that the games do not separate share a `rank`.
            By game, a Swiss adds and ranks by `points`, `buchholz` and `sonneborn_berger`, and a knockout
            `rounds_won`.
        """
        if by_game:
            return convert_to_frame(self.standings_columns)
        return analysis.compute_standings(
            self._aggregated_games, False, self.archive.ranked_by, self._unranked_agents
        )

    @cached_property
    def standings_columns(self) -> Columns:
        """The table of `standings` as NumPy columns, for Arena's own use: it does not import pandas."""
        standings = rank_agents(self._aggregated_games, self.archive.ranked_by, self._unranked_agents)
        if (ranking := FormatTables(self.archive).compute_ranking()) is None:
            return standings
        return convert_to_columns(apply_format_ranking(convert_to_frame(standings), ranking))

    def bracket(self) -> pd.DataFrame:
        """List a knockout's matches so far.

        Returns:
            A row for each match, with its `round`, the better-seeded `agent`, its `opponent`, the seed and
            points of each, `games`, `winner` and `decided_by`. It is empty for any other run.
        """
        bracket = FormatTables(self.archive).build_bracket()
        return pd.DataFrame() if bracket is None else bracket

    def win_rates(self, by: str | Iterable[str] = ()) -> pd.DataFrame:
        """Compute each agent's record in each game, with 95% confidence intervals.

        Args:
            by: Further grouping: ``"opponent"``, ``"seat"`` or both.

        Returns:
            A row for each group, with the columns of `arena.analysis.compute_win_rates`.

        Raises:
            InputError: `by` names an unknown grouping.
        """
        return analysis.compute_win_rates(self._aggregated_games, by)

    def crosstable(self, game: str | None = None) -> pd.DataFrame:
        """Compute each agent's score rate against each opponent in one game.

        Args:
            game: The game's name. Required if the run has several.

        Returns:
            The score rate, from 0 to 1, of each row's agent against each column's, best agent first.

        Raises:
            InputError: `game` is unknown or ambiguous.
        """
        return analysis.compute_crosstable(self._aggregated_games, game)

    def ratings(self, by_seat: bool = False) -> pd.DataFrame:
        """Compute each agent's Elo rating in each game of two or more seats, with a 95% interval.

        Args:
            by_seat: Whether to rate each seat separately.

        Returns:
            A row for each game and agent (and seat), with the columns of `arena.analysis.compute_ratings`.
        """
        return analysis.compute_ratings(self._aggregated_games, by_seat)

    def superiority(self) -> pd.DataFrame:
        """Compute the Elo difference and likelihood of superiority between agents.

        Returns:
            A row for each ordered pair of agents, with the columns of `arena.analysis.compute_superiority`.
        """
        return analysis.compute_superiority(self._aggregated_games)

    def cycles(self) -> pd.DataFrame:
        """Find the shortest cycles of agents in which each beats the next.

        Returns:
            A row for each cycle, with `game`, `cycle` and `weakest_score_rate`.
        """
        return analysis.find_cycles(self._aggregated_games)

    def forfeits(self) -> pd.DataFrame:
        """Count the games that each agent forfeited for each cause.

        Returns:
            A row for each `agent` and `termination`, with the number of `forfeits`, and the `game_id` and
            `error` (the traceback) of the first.
        """
        chunks = self.archive.read_chunks("games", FORFEIT_COLUMNS)
        return analysis.count_forfeits(
            pd.concat(chunk.filter(chunk["error"].is_valid()).to_pandas() for chunk in chunks)
        )

    def exploitability(
        self, samples: int = DEFAULT_SAMPLE_COUNT, time_limit: float = DEFAULT_TIME_LIMIT
    ) -> pd.DataFrame:
        """Compute what a best response gains against each agent, by running the run's copy of the agent.

        Args:
            samples: The maximum number of pure strategies to sample from an agent, for an estimate.
            time_limit: The seconds after which sampling one agent in one game stops.

        Returns:
            A row for each `game` and `agent`, best first, with `exploitability` and its 95% interval,
            `method` (``exact`` or ``estimated``), `samples`, and the `error` if it cannot be measured.

        Raises:
            InputError: `arena.learning.solve_equilibrium` can enumerate none of the games.
        """
        table = measure_runs(self.archive.runs, SamplingSettings(samples, time_limit, progress=None))
        return table[~table["agent"].isin(self.archive.excluded_names)].reset_index(drop=True)

    # Courses.

    def grades(self, require: Mapping[str, float] | None = None, metric: str | None = None) -> pd.DataFrame:
        """Grade each student by their score against each baseline.

        Args:
            require: The lowest passing score for each baseline's name. It applies in every game.
            metric: ``"score_rate"``, ``"win_rate"`` or ``"mean_score"``. The default is the mean score in
                a game that is ranked by score, and otherwise the score rate.

        Returns:
            A row for each student, including those without an entrant: `agent`, `passed`, `uncertain`
            (more games could overturn the verdict), `reason`, `games`, `forfeits`, and for each baseline
            a column such as ``score_rate_vs_random``, with its 95% bounds `_low` and `_high`.

        Raises:
            InputError: A baseline or `metric` is unknown, a score is out of range, or there is no student.
        """
        games = self.archive.read_table("games", [*REQUIRED_COLUMNS, *OPTIONAL_COLUMNS])
        students, ranked_by = find_students(self.archive), self.archive.ranked_by
        grades = compute_grades(games, students, require or {}, ranked_by, metric)
        return grades.assign(reason=grades["reason"].map(remove_directories))

    def similarity(
        self, positions: int = DEFAULT_POSITION_COUNT, time_limit: float = DEFAULT_PROBE_SECONDS
    ) -> pd.DataFrame:
        """Find pairs of students with the same source or moves. This is evidence to read, not a verdict.

        The run's copy of each agent is executed, under the run's sandbox and limits.

        Args:
            positions: The number of positions in which each agent is asked for a move, which may be 0.
            time_limit: The seconds after which one agent is asked no more in one game.

        Returns:
            A row for each `game` and pair (`agent`, `other`) that has the `same_source` apart from names,
            comments and layout, or the `same_moves` far more often than equally strong agents.
            `source_copies` counts the students with that source. `agreement_rate` is over the `positions`
            that both answered, and `expected_rate` is that with `peers` equally strong agents.

        Raises:
            InputError: `positions` or `time_limit` is out of range.
        """
        return find_similar_pairs(self.archive, self.standings(), positions, time_limit)

    # Search cost and move accuracy.

    def effort(self, by: str | None = None) -> pd.DataFrame:
        """Compute each agent's nodes, time and effective branching factor in each game.

        Args:
            by: Further grouping: ``"ply"`` or ``"depth"``.

        Returns:
            A row for each group, with the columns of `arena.analysis.compute_effort`.

        Raises:
            InputError: `by` names an unknown grouping.
        """
        return summarize_effort(self._move_sums, by)

    def cost(self) -> pd.DataFrame:
        """Compute each agent's strength and search cost in each game, best first.

        Returns:
            A row for each game and agent, with the columns of `arena.analysis.compute_cost`.
        """
        return select_cost(self.standings())

    def judged_moves(
        self, games: int = DEFAULT_JUDGED_GAME_COUNT, nodes: int = DEFAULT_NODE_LIMIT
    ) -> pd.DataFrame:
        """Compare the agents' moves with the solver's exact values, in a sample of games.

        Games of hidden information are skipped.

        Args:
            games: The maximum sample size for each game name.
            nodes: The solver's node limit for each position.

        Returns:
            A row for each move, with `game`, `game_id`, `ply`, `agent` and the move `played`. For a solved
            position it also has a `better` move if there is one, the `best_score`, the `cost` in expected
            score, whether a mistake was possible (`critical`) and whether this move was one (`mistake`).

        Raises:
            InputError: `games` or `nodes` is out of range, or every game hides information.
            GameError: A recorded game cannot be replayed.
        """
        check_range("games", games, 1, 10**9)
        if (games, nodes) not in self._judged_moves_cache:
            replays = self.replays(self.sample_game_ids(games))
            self._judged_moves_cache[games, nodes] = judge_moves(replays, SolverOracle(nodes))
        return self._judged_moves_cache[games, nodes].copy()

    def accuracy(
        self, games: int = DEFAULT_JUDGED_GAME_COUNT, nodes: int = DEFAULT_NODE_LIMIT
    ) -> pd.DataFrame:
        """Compute the fraction of critical moves in which each agent made no mistake.

        Args:
            games: The maximum sample size for each game name.
            nodes: The solver's node limit for each position.

        Returns:
            A row for each game and agent, with the columns of `arena.analysis.compute_accuracy`.

        Raises:
            InputError: `games` or `nodes` is out of range, or every game hides information.
            GameError: A recorded game cannot be replayed.
        """
        return analysis.compute_accuracy(self.judged_moves(games, nodes))

    def mistakes(
        self, count: int = 3, games: int = DEFAULT_JUDGED_GAME_COUNT, nodes: int = DEFAULT_NODE_LIMIT
    ) -> pd.DataFrame:
        """Find each agent's costliest mistakes in each game.

        Args:
            count: The maximum number of rows for each game and agent.
            games: The maximum sample size for each game name.
            nodes: The solver's node limit for each position.

        Returns:
            A row for each mistake, with the columns of `arena.analysis.find_mistakes`.

        Raises:
            InputError: `games` or `nodes` is out of range, or every game hides information.
            GameError: A recorded game cannot be replayed.
        """
        return analysis.find_mistakes(self.judged_moves(games, nodes), count)

    # Replays, plots and the report.

    def list_games(self, agent: str | None = None, outcome: str | None = None) -> pd.DataFrame:
        """List the games in which an agent had an outcome.

        Args:
            agent: An agent's name, or None for any agent.
            outcome: ``"win"``, ``"draw"``, ``"loss"`` or ``"forfeit"``, or None for any outcome.

        Returns:
            A row for each game, that of the first seat that matches, with the main columns of `games`.

        Raises:
            InputError: `agent` or `outcome` is unknown.
        """
        return select_games(self.archive, agent, outcome)

    def sample_game_ids(self, count: int) -> list[int]:
        """Return up to `count` game ids for each game name, sampled with a fixed seed and sorted."""
        rng = np.random.default_rng(0)
        return sorted(
            int(game_id)
            for _, game_ids in self._game_index.query("has_content").groupby("game", observed=True)["game_id"]
            for game_id in rng.choice(game_ids, min(count, len(game_ids)), replace=False)
        )

    def replays(self, game_ids: Iterable[int]) -> Iterator[Replay]:
        """Reconstruct recorded games. This executes the code of a user's game.

        Args:
            game_ids: Values of the `game_id` column.

        Returns:
            Each game with all its states, in order of id.

        Raises:
            InputError: An id is out of range.
            GameError: A recorded move is illegal under the game's current rules.
        """
        return self.archive.read_replays([int(game_id) for game_id in game_ids])

    def plot(self, kind: str = "ratings", game: str | None = None) -> reporting.Figure:
        """Plot one analysis of one game.

        Args:
            kind: One of ``"ratings"``, ``"win_rates"``, ``"scores"``, ``"crosstable"``, ``"nodes"``,
                ``"nodes_by_depth"``, ``"cost"`` and ``"sweep"``.
            game: The game's name. Required if the run has several.

        Returns:
            A Matplotlib figure.

        Raises:
            InputError: `kind` is unknown, `game` is unknown or ambiguous, or the run has no sweep to plot.
        """
        from .report.plot_selection import create_plot

        return create_plot(self, kind, resolve_game_name(self._aggregated_games, game))

    def report(
        self,
        path: str | Path | None = None,
        *,
        per_agent: str | Path | None = None,
        anonymise: bool = False,
        key: str | Path | None = None,
    ) -> Path:
        """Write a self-contained HTML report, which shows no absolute path and no agent's code.

        Args:
            path: The output file. The default is ``report.html`` in the first run's directory.
            per_agent: A directory in which to write a private feedback page for each student as well.
            anonymise: Whether the report shows a random pseudonym for each student.
            key: The private CSV file of names and pseudonyms, which is reused if it exists. The default is
                ``private-key.csv`` in the first run's directory.

        Returns:
            The path of the report.

        Raises:
            InputError: A file cannot be written, or `key` is invalid or is given without `anonymise`.
        """
        from .report.builder import write_report
        from .report.feedback import FeedbackWriter

        if key and not anonymise:
            raise InputError("key is the file of an anonymised report, so it needs anonymise")
        private = self._with_archive(shorten_archive_names(self.archive))
        pseudonyms = {}
        if anonymise:
            key_path = Path(key) if key else self.directory / KEY_FILE
            pseudonyms = assign_pseudonyms(list_private_names(private.archive), key_path)
        if per_agent:
            FeedbackWriter(private.archive, pseudonyms).write_pages(Path(per_agent))
        return write_report(
            private._with_archive(private.archive.rename(pseudonyms)),
            Path(path) if path else self.directory / "report.html",
            AnonymousRedactor() if anonymise else Redactor(),
        )

    def _with_archive(self, archive: Archive) -> Results:
        return self if archive is self.archive else Results(archive)

    def __repr__(self) -> str:
        summary = summarize_standings(self.standings_columns, bool(self.baselines))
        return "\n".join([format_text(summary), *map(escape_line, self.notices)])

    def _repr_html_(self) -> str:
        from .report.html import render_summary

        summary = summarize_standings(self.standings_columns, bool(self.baselines))
        return render_summary(convert_to_frame(summary).head(MAX_NOTEBOOK_ROWS), self.notices)

    @cached_property
    def _aggregated_games(self) -> analysis.AggregatedGames:
        return aggregate_archive(self.archive)

    @property
    def _unranked_agents(self) -> list[str]:
        """With a fixed seat the baselines play another role, so they are not comparable with the entrants."""
        return [] if self.settings.config.seat is None else self.baselines

    @cached_property
    def _game_index(self) -> pd.DataFrame:
        return index_games(self.archive)

    @cached_property
    def _move_sums(self) -> pd.DataFrame:
        return sum_moves(self.archive, self._game_index)
