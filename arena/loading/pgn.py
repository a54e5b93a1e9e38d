"""A streaming reader of Portable Game Notation. It knows the syntax, and no game's rules."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .text_files import DEFAULT_ENCODING, read_lines

_RESULTS = {"1-0": "1-0", "0-1": "0-1", "1/2-1/2": "1/2-1/2", "½-½": "1/2-1/2", "1/2": "1/2-1/2", "*": "*"}
# Some programs do not escape quotes, so a value ends only at a quote that is followed by the bracket.
_TAG = re.compile(r'\[\s*(\w[\w+#=:-]*)\s*"(.*)"\s*\]')
_ESCAPE = re.compile(r'\\(["\\])')
# Only the alternatives in the group are tokens. The others are consumed and dropped.
_TOKEN = re.compile(
    r"""
    \s* (?:
        \d+ (?: \.+ | (?![\w/-]) )      # A move number.
      | \{ [^}]* \} | ;.*              # A comment.
      | \$\d+ | [ND]\b                  # A numeric glyph, or the mark of a novelty or a diagram.
      | e\.\s?p\b | ep\b
      | \[% [^\]]* \]                   # A command, such as a clock time.
      | ( [a-h]x[a-h][36] (?=e\.?p)
        | 1/2 (?:-1/2)?
        | [\w♔-♟]+ (?: [-=:@]\w+ )* [+\#]?
        | (?<![+\w]) -- (?![+-]) | [()*}] | \{.*
        | \[ (?: [^"\]]* ".*?" \s* \] (?= \s* (?:\[|$) | [^"]*$ ) | .* )
        )
    )
    """,
    re.VERBOSE,
)


@dataclass(slots=True)
class PgnGame:
    """One game of a PGN file.

    Attributes:
        line_number: The line on which the game starts, from 1.
        tags: The value of each tag.
        moves: The main line, without move numbers, comments and glyphs.
        result: The marker after the moves (``1-0``, ``0-1``, ``1/2-1/2`` or ``*``), or None if there is none.
        error: The first syntax error, after which `tags` and `moves` may be incomplete.
    """

    line_number: int
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    result: str | None = None
    error: str | None = None


def read_pgn(path: str | Path, encoding: str = DEFAULT_ENCODING) -> Iterator[PgnGame]:
    """Read the games of a PGN file, one at a time.

    Args:
        path: The file.
        encoding: The file's text encoding.

    Returns:
        Each game in order. One with a syntax error has an `error`, and does not affect the next.

    Raises:
        InputError: The file cannot be read, or is not text.
    """
    return _Parser().parse_lines(read_lines(Path(path), encoding))


class _Parser:
    def __init__(self) -> None:
        self._game: PgnGame | None = None
        self._variation_depth = 0
        self._comment_line_number: int | None = None
        """The line on which the open brace comment starts."""
        self._finished_games: list[PgnGame] = []

    def parse_lines(self, lines: Iterable[str]) -> Iterator[PgnGame]:
        for line_number, line in enumerate(lines, 1):
            if not line.startswith("%") or self._comment_line_number:
                self._parse_line(line.strip(), line_number)
            yield from self._finished_games
            self._finished_games.clear()
        self._finish_game()
        yield from self._finished_games

    def _parse_line(self, line: str, line_number: int) -> None:
        if self._comment_line_number:
            if (tag := _TAG.fullmatch(line)) and self._is_first_tag(tag[1]):
                self._finish_game()
            elif "}" in line:
                line, self._comment_line_number = line.partition("}")[2], None
            else:
                return
        for token in filter(None, _TOKEN.findall(line)):
            if token[0] == "[":
                self._parse_tag(token, line_number)
            elif token[0] == "{":
                self._comment_line_number = line_number
            elif token == "(":
                self._variation_depth += 1
            elif self._variation_depth:
                self._variation_depth -= token == ")"
            elif token in _RESULTS:
                self._get_game(line_number).result = _RESULTS[token]
                self._finish_game()
            elif token in ")}":
                self._record_error(f"unmatched {token!r} on line {line_number}", line_number)
            else:
                self._get_game(line_number).moves.append(token)

    def _parse_tag(self, token: str, line_number: int) -> None:
        if not (tag := _TAG.fullmatch(token)):
            self._record_error(f"malformed tag on line {line_number}", line_number)
            return
        name, value = tag.groups()
        if self._game is None or self._game.moves or self._is_first_tag(name):
            self._finish_game()
        self._get_game(line_number).tags[name] = _ESCAPE.sub(r"\1", value) if "\\" in value else value

    def _is_first_tag(self, name: str) -> bool:
        """Whether a tag of this name starts a game, even if the previous game has not ended."""
        return name == next(iter(self._game.tags if self._game else ()), "Event")

    def _get_game(self, line_number: int) -> PgnGame:
        if self._game is None:
            self._game = PgnGame(line_number)
        return self._game

    def _record_error(self, message: str, line_number: int) -> None:
        game = self._get_game(line_number)
        game.error = game.error or message

    def _finish_game(self) -> None:
        if game := self._game:
            if self._comment_line_number:
                game.error = f"the comment that starts on line {self._comment_line_number} is not closed"
            elif self._variation_depth:
                game.error = game.error or "a variation is not closed"
            self._finished_games.append(game)
        self._game, self._variation_depth, self._comment_line_number = None, 0, None
