"""Stored games as weighted training data."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..analysis.sprt import compute_expected_score
from ..artifacts.header import describe_game
from ..core.game import Game
from ..errors import InputError
from ..match.forfeits import NON_FORFEIT_TERMINATIONS
from ..results import Results
from ..tournament.archive import Archive

MAX_GAMES = 20_000
_COLUMNS = ["game_id", "game", "seed", "agent", "reward", "termination", "plies", "start_position", "rating"]


class TrainingGame(NamedTuple):
    game: Game[object]
    """The variant on which the game was played."""
    start_position: str | None
    actions: NDArray[np.int64]
    scores: list[float]
    """Each seat's result, from 0 to 1."""
    weight: float


class TrainingData:
    """A sample of the games of `game` that have moves and were not forfeited. Moves are read as a stream."""

    def __init__[State](self, results: Results, game: Game[State], max_games: int = MAX_GAMES) -> None:
        self._archive = results.archive
        self._rows = _read_seat_rows(self._archive, _find_game_names(self._archive, game))
        game_ids = self._rows["game_id"].drop_duplicates()
        game_ids = game_ids.sample(min(len(game_ids), max_games), random_state=0)
        self._rows = self._rows[self._rows["game_id"].isin(game_ids)].reset_index(drop=True)
        if self._rows.empty:
            raise InputError("the runs contain no finished games with moves to learn from")
        self.game_count = len(game_ids)
        self.ply_count = int(self._rows["plies"].sum()) // game.seats
        self._elo = _compute_relative_elo(self._rows, results).reshape(-1, game.seats).mean(axis=1)

    def __iter__(self) -> Iterator[TrainingGame]:
        """A game's weight is twice the expected score of its players' mean rating against the average."""
        games = self._rows.drop_duplicates("game_id")
        scores = (self._rows["reward"].to_numpy().reshape(len(games), -1) + 1) / 2
        all_actions = _iterate_actions(self._archive, pa.array(games["game_id"]))
        for index, (row, actions) in enumerate(zip(games.to_dict("records"), all_actions, strict=True)):
            run = self._archive.get_run(row["game_id"])
            yield TrainingGame(
                run.get_game(row["game"]).variant(run.derive_variant_seed(row["seed"])),
                None if pd.isna(row["start_position"]) else row["start_position"],
                actions,
                scores[index].tolist(),
                2 * compute_expected_score(self._elo[index]),
            )


def _find_game_names[State](archive: Archive, game: Game[State]) -> list[str]:
    names = [
        name
        for run in archive.runs
        for name in (run.get_name(descriptor.name) for descriptor in run.manifest.games)
        if describe_game(run.get_game(name)) == describe_game(game)
    ]
    if not names:
        raise InputError(f"the runs contain no games of {describe_game(game)['game']} with these options")
    return names


def _read_seat_rows(archive: Archive, game_names: list[str]) -> pd.DataFrame:
    rows = archive.read_table("games", _COLUMNS)
    is_finished = rows["termination"].isin(NON_FORFEIT_TERMINATIONS)
    return rows[rows["game"].isin(game_names) & is_finished & (rows["plies"] > 0)]


def _compute_relative_elo(rows: pd.DataFrame, results: Results) -> NDArray[np.float64]:
    """Each row's Elo tag minus the mean tag or, if it has none, its agent's rating in the run."""
    elo = rows["rating"] - rows["rating"].mean()
    if elo.isna().any():
        standings = results.standings()[["game", "agent", "elo"]]
        elo = elo.fillna(rows.merge(standings, how="left", on=["game", "agent"])["elo"])
    return np.asarray(elo.fillna(0), np.float64)


def _iterate_actions(archive: Archive, game_ids: pa.Array) -> Iterator[NDArray[np.int64]]:
    for chunk in archive.read_chunks("moves", ["game_id", "action"]):
        if len(rows := chunk.filter(pc.is_in(chunk["game_id"], game_ids))):
            starts = np.flatnonzero(np.diff(rows["game_id"].to_numpy())) + 1
            yield from np.split(rows["action"].to_numpy().copy(), starts)
