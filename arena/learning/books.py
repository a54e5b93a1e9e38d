"""Builds books from stored runs, from deep search and from the solver."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..artifacts.book import Book, BookEntry
from ..artifacts.header import describe_game
from ..core.capabilities import SupportsMoveValues, validate_perfect_information
from ..core.game import Game
from ..core.notation import list_legal_actions
from ..core.rules import CHANCE
from ..core.state_hash import to_hashable
from ..errors import InputError, UnsolvedError, check_range
from ..loading.factory import make_agent
from ..results import Results
from ..utils.progress import create_progress_bar
from .training_data import TrainingData, TrainingGame

MAX_POSITIONS = 200_000
MAX_OPENING_GAMES = 100_000
MAX_PLIES = 1000
"""A book of this depth covers the whole game."""
PRIOR_WEIGHT = 2
"""The weight, in average games, with which a move's score is shrunk towards the position's mean score."""


def build_book_from_runs[State](
    game: Game[State], results: Results, plies: int = 8, min_games: int = 5
) -> Book:
    """An opening book of each move's expected score, with games weighted by the players' ratings.

    A position is omitted if every move with at least `min_games` games scored below the position's mean.
    """
    check_range("plies", plies, 1, MAX_PLIES)
    _validate_game(game)
    lines: dict[object, list[int]] = {}
    # The game count, total weight and weighted score of each action in each state.
    totals: dict[object, dict[int, NDArray[np.float64]]] = defaultdict(
        lambda: defaultdict(lambda: np.zeros(3))
    )
    for record in TrainingData(results, game, MAX_OPENING_GAMES):
        actions = record.actions[:plies].tolist()
        for ply, state in _list_decisions(record, actions):
            key = to_hashable(state)
            lines.setdefault(key, actions[:ply])
            score = record.scores[record.game.player(state)]
            totals[key][actions[ply]] += (1, record.weight, record.weight * score)
    entries = []
    for key, action_totals in totals.items():
        _, state_weight, state_score = np.sum(list(action_totals.values()), axis=0)
        mean_score = state_score / state_weight
        values = {
            action: round(float((score + PRIOR_WEIGHT * mean_score) / (weight + PRIOR_WEIGHT)), 4)
            for action, (game_count, weight, score) in action_totals.items()
            if game_count >= min_games
        }
        if values and max(values.values()) >= mean_score - 1e-4:
            entries.append(BookEntry(lines[key], values))
    return Book(**describe_game(game), tolerance=0.02, entries=entries)


def build_book_from_search[State](
    game: Game[State], agent: object = "alphabeta:depth=10", plies: int = 3, progress: bool | None = None
) -> Book:
    """An opening book of the value that `agent` gives each move, in every position of the first `plies`."""
    check_range("plies", plies, 1, MAX_PLIES)
    search_agent = _make_search_agent(agent)
    _validate_game(game)
    positions = create_progress_bar(progress, "position", list(_iterate_positions(game, plies)))
    entries = [BookEntry(line, search_agent.move_values(game, state)) for line, state in positions]
    return Book(**describe_game(game), tolerance=0, entries=entries)


def build_book_from_solver(
    game: Game[object], results: Results | None = None, nodes: int = 1_000_000, progress: bool | None = None
) -> Book:
    """An endgame book of exact values, for the whole game if `results` is None.

    Otherwise each stored game is solved backwards, until a position needs more than `nodes` nodes.
    """
    if results is None:
        return build_book_from_search(game, "solver", MAX_PLIES, progress)
    solver = _make_search_agent("solver", nodes=None if game.chance else nodes)
    _validate_game(game)
    entries: dict[object, BookEntry] = {}
    for record in create_progress_bar(progress, "game", TrainingData(results, game)):
        actions = record.actions.tolist()
        for ply, state in reversed(_list_decisions(record, actions)):
            if to_hashable(state) not in entries and len(entries) < MAX_POSITIONS:
                try:
                    values = solver.move_values(game, state)
                except UnsolvedError:
                    break
                entries[to_hashable(state)] = BookEntry(actions[:ply], values)
    return Book(**describe_game(game), tolerance=0, entries=list(entries.values()))


def _list_decisions(record: TrainingGame, actions: list[int]) -> list[tuple[int, object]]:
    """The ply and state of each of `actions` that a seat chose. A book's lines start at the initial state."""
    game, decisions = record.game, []
    state = game.initial()
    for ply, action in enumerate(actions):
        if record.start_position or game.is_over(state):
            break
        if game.player(state) != CHANCE:
            decisions.append((ply, state))
        state = game.play(state, action)
    return decisions


def _make_search_agent(spec: object, **options: object) -> SupportsMoveValues:
    agent = make_agent(spec, **options)
    if not isinstance(agent, SupportsMoveValues):
        raise InputError(f"{spec} cannot evaluate every move; use alphabeta, minimax, expectimax or solver")
    return agent


def _validate_game[State](game: Game[State]) -> None:
    validate_perfect_information(game, "a book is indexed by full states")
    if game.variant(0) is not game:
        raise InputError("a book needs a game without random variants, such as a generated maze")


def _iterate_positions[State](game: Game[State], plies: int) -> Iterator[tuple[list[int], State]]:
    """Each decision state in the first `plies` plies, breadth first, with a line that reaches it."""
    queue: list[tuple[list[int], State]] = [([], game.initial())]
    visited = {to_hashable(game.initial())}
    for line, state in queue:
        if len(queue) > MAX_POSITIONS:
            hint = "name a run whose endgames to solve" if plies == MAX_PLIES else "reduce plies"
            raise InputError(f"the book would have more than {MAX_POSITIONS:,} positions; {hint}")
        if not game.is_over(state) and game.player(state) != CHANCE:
            yield line, state
        for action in list_legal_actions(game, state) if len(line) + 1 < plies else []:
            child = game.play(state, action)
            if (key := to_hashable(child)) not in visited:
                visited.add(key)
                queue.append(([*line, action], child))
