"""Interprets the tags and moves of PGN games."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ..core.capabilities import SupportsMovePatterns
from ..core.game import Game
from ..errors import InputError
from ..loading.pgn import PgnGame, read_pgn
from ..match.forfeits import Termination
from .move_resolver import MoveResolver
from .pgn_tags import FAULT_TAG, PLAYER_TAGS, SEED_TAG, TERMINATION_VALUES
from .records import RESULT_REWARDS, ImportedGame, SkippedGame, clean_name, parse_rating

_STANDARD_VARIANTS = ("", "standard", "chess", "normal", "from position")
_UNKNOWN_NAMES = ("", "?", "??", "NN", "N.N.", "Anonymous")
_TERMINATIONS = (
    {value: termination for termination, value in TERMINATION_VALUES.items()}
    | {termination.value: termination for termination in Termination}
    | {"illegal move": Termination.ILLEGAL, "stalled connection": Termination.CRASH}
)


class PgnImporter[State]:
    """Reads only the results if `game` has no notation for a kernel to resolve."""

    def __init__(self, game: Game[State]) -> None:
        self._game = game
        self.reads_moves = isinstance(game, SupportsMovePatterns)

    def read_games(self, path: Path, encoding: str) -> Iterator[ImportedGame | SkippedGame]:
        for record in read_pgn(path, encoding):
            try:
                yield self._convert_game(record, path)
            except InputError as error:
                yield SkippedGame(record.line_number, str(error))

    @cached_property
    def _resolver(self) -> MoveResolver[State]:
        return MoveResolver(self._game)

    def _convert_game(self, record: PgnGame, path: Path) -> ImportedGame:
        if record.error:
            raise InputError(record.error)
        tags = {name.lower(): value.strip() for name, value in record.tags.items()}
        reward, seed = _read_reward(record, tags), tags.get(SEED_TAG.lower(), "")
        game = ImportedGame(
            names=_read_names(tags, f"{path.name}:{record.line_number}"),
            reward=reward,
            ratings=(parse_rating(tags.get("whiteelo", "")), parse_rating(tags.get("blackelo", ""))),
            termination=_read_termination(tags, reward),
            seed=int(seed) if re.fullmatch(r"-?[0-9]{1,19}", seed) and abs(int(seed)) < 2**63 else None,
        )
        if not self.reads_moves:
            return game
        if tags.get("variant", "").lower() not in _STANDARD_VARIANTS:
            raise InputError(f"the variant {tags['variant']} is not supported")
        start_position = tags.get("fen") or None
        state = self._game.parse_state(start_position) if start_position else self._resolver.initial_state
        return game._replace(
            start_position=None if state == self._resolver.initial_state else start_position,
            actions=self._resolver.resolve_moves(state, record.moves, reward),
            first_mover=self._game.player(state),
        )


def _read_reward(record: PgnGame, tags: dict[str, str]) -> float:
    if record.moves and record.result is None:
        raise InputError("no result follows the moves, so the game may be truncated")
    results = {record.result or "", tags.get("result", "").replace("½", "1/2")} & RESULT_REWARDS.keys()
    if not results:
        raise InputError("the game is unfinished")
    if len(results) > 1:
        raise InputError(f"the Result tag is {tags['result']}, but the moves end with {record.result}")
    return RESULT_REWARDS[results.pop()]


def _read_names(tags: dict[str, str], location: str) -> tuple[str, str]:
    """A player cannot be rated against itself, and unknown opponents of named players are not one player."""
    names = [clean_name(tags.get(tag.lower(), "")) for tag in PLAYER_TAGS]
    white, black = ("?" if name in _UNKNOWN_NAMES else name for name in names)
    if white == black:
        return f"{white} (White)", f"{black} (Black)"
    white, black = (f"? ({clean_name(location)})" if name == "?" else name for name in (white, black))
    return white, black


def _read_termination(tags: dict[str, str], reward: float) -> Termination:
    """A draw is never a forfeit, although a flag fall against a bare king is tagged as one."""
    value = tags.get(FAULT_TAG.lower()) or tags.get("termination", "")
    termination = _TERMINATIONS.get(value.lower(), Termination.FINISHED)
    return termination if reward or termination == Termination.ADJUDICATED else Termination.FINISHED
