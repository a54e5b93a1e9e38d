"""Interprets the rows of a CSV file of results."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path

from ..errors import InputError, prefix_errors
from ..loading.text_files import read_lines
from .csv_header import WHITE_BLACK, WINNER_LOSER, Columns, Header, read_header
from .records import ImportedGame, SkippedGame, clean_name, parse_number, parse_rating

MAX_LINES_PER_ROW = 1000
_DRAW_WORDS = ("draw", "drawn", "d", "tie", "tied", "=", "x", "½", "1/2")
_RESULT_WORDS = dict.fromkeys(("win", "won", "w"), 1.0) | dict.fromkeys(("loss", "lost", "lose", "l"), -1.0)
_TRUE_WORDS = ("1", "true", "yes", "y", *_DRAW_WORDS)
_SCORE_SEPARATOR = re.compile(r"\s*[-:\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}]\s*")


class _InvalidRowError(Exception):
    """One row cannot be read. An `InputError` instead puts the meaning of every row in doubt."""


def read_csv_games(path: Path, encoding: str) -> Iterator[ImportedGame | SkippedGame]:
    """A game for each row that is not blank. Raises `InputError` if the file's meaning is ambiguous."""
    lines = read_lines(path, encoding)
    with prefix_errors(str(path)):
        try:
            header = read_header(lines)
        except csv.Error as error:
            raise InputError(str(error)) from None
    (numbered_lines,) = tee(enumerate(lines, header.line_number + 1), 1)
    for line_number, line in numbered_lines:
        try:
            if any(cells := [cell.strip() for cell in _read_row(line, numbered_lines, header)]):
                yield _convert_row(cells, header)
        except (_InvalidRowError, csv.Error) as error:
            yield SkippedGame(line_number, str(error))
        except InputError as error:
            raise InputError(f"{path}:{line_number}: {error}") from None


def _read_row(line: str, later_lines: Iterator[tuple[int, str]], header: Header) -> list[str]:
    """The cells of the row that starts with `line`. `later_lines` is a `tee`, and so allows lookahead.

    A quoted cell spans lines only in a well-formed row, so that a stray quote cannot consume other rows.
    """
    create_reader = partial(csv.reader, delimiter=header.delimiter, skipinitialspace=True)
    (cells,) = create_reader([line])
    if cells and cells[-1].endswith("\n"):
        lookahead = (text for _, text in islice(tee(later_lines, 1)[0], MAX_LINES_PER_ROW - 1))
        reader = create_reader(chain([line], lookahead), strict=True)
        with suppress(csv.Error):
            if len(row := next(reader)) == len(header.titles):
                for _ in range(reader.line_num - 1):
                    next(later_lines)
                return row
    return cells


def _convert_row(cells: list[str], header: Header) -> ImportedGame:
    if any(cells[len(header.titles) :]):
        raise _InvalidRowError(f"the row has {len(cells)} cells, and the header has {len(header.titles)}")
    cells, columns = cells + [""] * len(header.titles), header.columns
    first, second = (clean_name(cells[index]) for index in columns.names)
    if {first.casefold(), second.casefold()} & {"", "?", "bye"}:
        raise _InvalidRowError("a player is missing")
    if first == second:
        raise _InvalidRowError(f"{first} is both players")
    if [first, second] == [header.titles[index] for index in columns.names]:
        raise _InvalidRowError("the row repeats the header")
    scores = _parse_scores([cells[index] for index in columns.scores or ()])
    if columns.result is not None and not scores and columns.sides != WINNER_LOSER:
        scores = _parse_scores(_SCORE_SEPARATOR.split(cells[columns.result]))
    ratings = [parse_rating(cells[index]) for index in columns.ratings] if columns.ratings else [None, None]
    game = ImportedGame((first, second), _read_reward(cells, columns, scores), (ratings[0], ratings[1]))
    if scores and sum(scores) != 1:  # Otherwise they only restate the result.
        game = game._replace(scores=scores)
    if columns.sides == WINNER_LOSER:
        # The seats must not depend on the result.
        return (_swap_seats(game) if first > second else game)._replace(has_seats=False)
    return game


def _swap_seats(game: ImportedGame) -> ImportedGame:
    return game._replace(
        names=game.names[::-1],
        reward=0.0 - game.reward,
        ratings=game.ratings[::-1],
        scores=game.scores and game.scores[::-1],
    )


def _parse_scores(texts: list[str]) -> tuple[float, float] | None:
    match [parse_number(text) for text in texts]:
        case [float(first), float(second)]:
            return first, second
    return None


def _compare_scores(scores: tuple[float, float]) -> float:
    return float((scores[0] > scores[1]) - (scores[0] < scores[1]))


def _read_reward(cells: list[str], columns: Columns, scores: tuple[float, float] | None) -> float:
    """The first player's reward. A stated result overrides equal scores, as after a tie-break."""
    result, winner, is_draw = (
        "" if index is None else cells[index].casefold()
        for index in (columns.result, columns.winner, columns.is_draw)
    )
    if is_draw in _TRUE_WORDS:
        return 0.0
    if columns.sides == WINNER_LOSER:
        return 0.0 if result in (*_DRAW_WORDS, "½-½", "1/2-1/2", "0.5") else 1.0
    names = [cells[index].casefold() for index in columns.names]
    rewards = {_compare_scores(scores)} if scores else set()
    if result:
        rewards.add(_parse_result(result, names, columns))
    if winner:
        rewards = rewards - {0.0} | {_parse_winner(winner, names, columns)}
    if len(rewards) != 1:
        raise _InvalidRowError(
            "the row's columns disagree on the result" if rewards else "there is no result"
        )
    return rewards.pop()


def _parse_result(text: str, names: list[str], columns: Columns) -> float:
    """A number, or a word such as ``win``, is the result of the first of `columns.sides`."""
    scores, points = _parse_scores(_SCORE_SEPARATOR.split(text)), parse_number(text)
    if text in names or (scores is None and points is None and text not in _RESULT_WORDS):
        return _parse_winner(text, names, columns)
    if columns.names[0] > columns.names[1] and points != 0.5 and not (scores and scores[0] == scores[1]):
        raise InputError(
            f"the result {text!r} is ambiguous, because the second player's column comes first; "
            "swap the two columns, or name the winner in a column named winner"
        )
    if scores == (0, 0) and columns.sides == WHITE_BLACK:
        raise _InvalidRowError("both players forfeited")
    if scores:
        return _compare_scores(scores)
    if points is None:
        return _RESULT_WORDS[text]
    if points not in (0, 0.5, 1):
        raise InputError(
            f"the result {text!r} is ambiguous; one number must be the first player's points: 1, 0.5 or 0"
        )
    return 2 * points - 1


def _parse_winner(text: str, names: list[str], columns: Columns) -> float:
    if text in names and names[0] != names[1]:
        return 1.0 - 2 * names.index(text)
    if text in (*_DRAW_WORDS, "none"):
        return 0.0
    if text == "0":
        raise InputError(
            "the winner '0' is ambiguous: it may be a draw or the first player; write draw or a name"
        )
    word = re.sub(r"player|team|wins?$|won$|\s", "", text)
    for seat, side in enumerate(columns.sides):
        if word and word in (side, side[:1], str(seat + 1)):
            return 1.0 - 2 * seat
    raise _InvalidRowError("the game is unfinished" if text == "*" else f"cannot read the result {text!r}")
