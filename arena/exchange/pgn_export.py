"""One game of chess in PGN's export format."""

from collections.abc import Iterator
from math import ceil, copysign, isfinite
from textwrap import fill

from ..core.notation import create_start_state
from ..core.search_hints import MAX_WIN_PLIES, WIN_VALUE
from ..errors import InputError
from ..loading.registry import GAMES
from ..match.forfeits import NON_FORFEIT_TERMINATIONS, Termination
from ..tournament.archive import Archive, Row, StoredGame
from .pgn_tags import FAULT_TAG, PLAYER_TAGS, SEED_TAG, TERMINATION_VALUES

MAX_LINE_LENGTH = 79
CENTIPAWNS_PER_PAWN = 100
_CENTIPAWN_AGENTS = ("uci", "alphabeta", "minimax", "expectimax")
"""The agents whose values are known to be in centipawns."""
_RESULTS = {"win": "1-0", "draw": "1/2-1/2", "loss": "0-1"}
_NO_BREAK = "\0"
"""A space at which a line must not be wrapped."""


class PgnEncoder:
    """Raises `InputError` on creation if a game of `archive` is not chess."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        for run in archive.runs:
            for name in (run.get_name(game.name) for game in run.manifest.games):
                if GAMES.load_definition("chess") not in type(run.get_game(name)).__mro__:
                    raise InputError(f"PGN holds only chess, and the run has {name}; use the format jsonl")
        self._centipawn_agents = {
            run.get_name(agent.name)
            for run in archive.runs
            for agent in run.manifest.agents
            if agent.target in _CENTIPAWN_AGENTS
        }

    def encode_game(self, stored: StoredGame) -> bytes:
        is_imported = self._archive.get_run(stored.seats[0]["game_id"]).manifest.imported is not None
        tags = "".join(
            f'[{name} "{_escape_tag(value)}"]\n' for name, value in _list_tags(stored, is_imported)
        )
        tokens = _list_tokens(stored, self._centipawn_agents)
        movetext = fill(" ".join(tokens), MAX_LINE_LENGTH, break_long_words=False, break_on_hyphens=False)
        return f"{tags}\n{movetext.replace(_NO_BREAK, ' ')}\n\n".encode()


def _escape_tag(value: object) -> str:
    return str(value).replace("\\", "\\\\").replace('"', '\\"')


def _list_tags(stored: StoredGame, is_imported: bool) -> Iterator[tuple[str, object]]:
    """The seven-tag roster comes first. A run does not record its site or date."""
    white, black = stored.seats
    yield from (("Event", "Arena"), ("Site", "?"), ("Date", "????.??.??"), ("Round", white["round"] + 1))
    yield from (("White", white["agent"]), ("Black", black["agent"]), ("Result", _RESULTS[white["outcome"]]))
    for tag, seat in zip(PLAYER_TAGS, stored.seats, strict=True):
        if seat["rating"] is not None:
            yield f"{tag}Elo", round(seat["rating"])
    if white["start_position"]:
        game = stored.base_game
        yield from (("SetUp", 1), ("FEN", game.format_state(game.parse_state(white["start_position"]))))
    yield "Termination", TERMINATION_VALUES[Termination(white["termination"])]
    if white["termination"] not in NON_FORFEIT_TERMINATIONS:
        yield FAULT_TAG, white["termination"]
    if not is_imported:
        yield SEED_TAG, white["seed"]


def _list_tokens(stored: StoredGame, centipawn_agents: set[str]) -> Iterator[str]:
    game, white = stored.base_game, stored.seats[0]
    state = create_start_state(game, white["start_position"])
    move_number, follows_move = int(game.format_state(state).split()[-1]), False
    for move in stored.moves:
        if move["seat"] == 0 or not follows_move:
            yield f"{move_number}{'...' if move['seat'] else '.'}"
        yield game.format_move(state, move["action"])
        if comment := _format_comment(move, move["agent"] in centipawn_agents):
            yield f"{{{comment}}}".replace(" ", _NO_BREAK)
        state = game.play(state, move["action"])
        move_number, follows_move = move_number + move["seat"], not comment
    for tag, seat in zip(PLAYER_TAGS, stored.seats, strict=True):
        if seat["error"] is not None:
            yield f"{{{tag} forfeits: {seat['termination']}}}"
    yield _RESULTS[white["outcome"]]


def _format_comment(move: Row, is_in_centipawns: bool) -> str:
    if move["agent"] is None:
        return "book"
    parts = []
    if move["value"] is not None and isfinite(move["value"]):
        parts.append(_format_evaluation(move) if is_in_centipawns else f"value {move['value']:.6g}")
    if move["seconds"] is not None:
        minutes, seconds = divmod(round(move["seconds"], 3), 60)
        parts.append(f"[%emt {minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}]")
    return " ".join(parts)


def _format_evaluation(move: Row) -> str:
    """Pawns or moves to mate, for White, and then the depth."""
    value = -move["value"] if move["seat"] else move["value"]
    score = f"{value / CENTIPAWNS_PER_PAWN:z.2f}"
    if (ply_count := WIN_VALUE - abs(value)) < MAX_WIN_PLIES:
        score = f"#{copysign(max(ceil(ply_count / 2), 1), value):.0f}"
    return f"[%eval {score}]" if move["depth"] is None else f"[%eval {score},{move['depth']}]"
