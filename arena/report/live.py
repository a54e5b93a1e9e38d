"""What standard error shows while a run plays."""

import shutil
import sys
from collections.abc import Mapping
from itertools import zip_longest
from time import monotonic

from tqdm import tqdm

from ..storage.reader import RunReader
from ..storage.schema import ResultBatch
from ..tournament.events import RunListener
from ..tournament.manifest import RunManifest
from ..utils.progress import create_progress_bar, create_status_line, is_interactive, print_notice
from ..utils.throttle import Throttle
from .running_totals import TOTALS_COLUMNS, RunningTotals

REDRAW_INTERVAL_SECONDS = 0.5
MAX_STANDINGS_LINES = 20
MAX_NAME_WIDTH = 32
MIN_LINE_INTERVAL_SECONDS = 5.0
MAX_LINE_INTERVAL_SECONDS = 300.0

type Ratings = Mapping[str, Mapping[str, float]]
"""Elo ratings, by game and agent."""


def create_listeners(
    manifest: RunManifest, progress: bool | None, ratings: Ratings | None = None
) -> list[RunListener]:
    """The displays that suit standard error. `progress` False selects none, and True forces the bar."""
    if progress is False:
        return []
    if sys.stderr.isatty():
        return [ProgressBar(), LiveStandings(manifest, ratings or {})]
    return [ProgressBar() if progress or is_interactive() else ProgressLines()]


class ProgressBar:
    """A `RunListener` that draws a bar."""

    def start_play(self, reader: RunReader, total_game_count: int | None) -> None:
        self._bar = create_progress_bar(True, "game", total=total_game_count, initial=reader.count_games())

    def add_batch(self, batch: ResultBatch) -> None:
        self._bar.update(len(batch.ids))

    def end_play(self) -> None:
        self._bar.close()


class ProgressLines:
    """A `RunListener` that prints plain lines, at intervals that grow with the elapsed time."""

    def start_play(self, reader: RunReader, total_game_count: int | None) -> None:
        self._total_game_count = total_game_count
        self._first_sample: tuple[int, float] | None = None
        self._start_time, self._due_seconds = monotonic(), MIN_LINE_INTERVAL_SECONDS

    def add_batch(self, batch: ResultBatch) -> None:
        seconds, played_count, total = monotonic() - self._start_time, batch.ids.stop, self._total_game_count
        # The first batch includes start-up, so the rate is measured from its end.
        first_count, first_seconds = self._first_sample = self._first_sample or (played_count, seconds)
        if seconds < self._due_seconds:
            return
        self._due_seconds = seconds + min(
            max(seconds / 4, MIN_LINE_INTERVAL_SECONDS), MAX_LINE_INTERVAL_SECONDS
        )
        line = f"Played {played_count:,} games in {tqdm.format_interval(seconds)}"
        if total and played_count > first_count:
            remaining_seconds = (
                (seconds - first_seconds) * (total - played_count) / (played_count - first_count)
            )
            line = (
                f"Played {played_count:,} of {total:,} games ({played_count * 100 // total}%); "
                f"about {tqdm.format_interval(remaining_seconds)} left"
            )
        print_notice(line)

    def end_play(self) -> None:
        pass


class LiveStandings:
    """A `RunListener` that redraws the leaders of each game in a terminal.

    A game in `ratings` lists the agents that it rates, by rating. Any other is sorted by its own criterion.
    """

    def __init__(self, manifest: RunManifest, ratings: Ratings) -> None:
        self._manifest, self._ratings = manifest, ratings
        self._totals, self._next_game_id = RunningTotals(), 0
        self._status_lines: list[tqdm[object]] = []
        self._redraw = Throttle(self._draw_lines, REDRAW_INTERVAL_SECONDS)

    def start_play(self, reader: RunReader, total_game_count: int | None) -> None:
        ids = range(self._next_game_id, reader.count_games())
        for rows in reader.read_chunks("games", ids, TOTALS_COLUMNS):
            self._totals.add_rows(rows)
        self._next_game_id = ids.stop

    def add_batch(self, batch: ResultBatch) -> None:
        self._totals.add_rows(batch.games)
        self._next_game_id = batch.ids.stop
        self._redraw.run_if_due()

    def end_play(self) -> None:
        while self._status_lines:
            self._status_lines.pop().close()

    def format_lines(self, max_line_count: int) -> list[str]:
        """A heading and the leaders for each game, in at most `max_line_count` lines."""
        leader_count = max(1, max_line_count // len(self._manifest.games) - 1)
        lines = [
            line
            for game, seat_count in zip(self._manifest.games, self._manifest.seat_counts, strict=True)
            for line in self._format_game(game.name, seat_count, leader_count)
        ]
        return lines[:max_line_count]

    def _format_game(self, game: str, seat_count: int, leader_count: int) -> list[str]:
        ratings = self._ratings.get(game)
        totals = self._totals.get_totals(game, ratings or (agent.name for agent in self._manifest.agents))
        if ratings:
            heading, number_format, values = "elo", "+.0f", {agent: ratings[agent] for agent in totals}
        elif seat_count == 1 or self._manifest.ranked_by.get(game) == "score":
            heading, number_format = "mean score", ",.1f"
            values = {agent: each.mean_score for agent, each in totals.items()}
        else:
            heading, number_format = "score", ".1%"
            values = {agent: each.score_rate for agent, each in totals.items()}
        leaders = sorted(values, key=lambda agent: -values[agent])[:leader_count]
        rows = [[game, heading, "wins", "draws", "losses"]]
        for rank, agent in enumerate(leaders, 1):
            counts = (f"{count:,.0f}" for count in totals[agent][:3])
            rows.append([f"{rank:>2} {agent}", format(values[agent], number_format), *counts])
        return [
            f"{name:{MAX_NAME_WIDTH}.{MAX_NAME_WIDTH}}" + "".join(f" {cell:>10}" for cell in cells)
            for name, *cells in rows
        ]

    def _draw_lines(self) -> None:
        lines = self.format_lines(max(2, min(MAX_STANDINGS_LINES, shutil.get_terminal_size().lines - 3)))
        self._status_lines += [create_status_line() for _ in lines[len(self._status_lines) :]]
        for status_line, text in zip_longest(self._status_lines, lines):
            status_line.set_description_str(text)
