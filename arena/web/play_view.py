"""The JSON that the Play screen shows. It is built only from what the person's seat may see."""

from math import isfinite

from ..core.game import Game
from ..core.rules import CHANCE
from ..match.session import GameSession, SearchSummary
from ..rendering.drawings import TRAIL_LENGTH
from ..report.positions import JsonObject, encode_position, encode_style

MAX_LISTED_MOVES = 300
HIDDEN_DETAILS = "The details are in the server's log, since they could reveal hidden information."


def encode_session(session: GameSession) -> JsonObject:
    """Encode the board, the person's actions, the latest moves and the result of `session`."""
    game, state, moves = session.game, session.get_masked_state(), session.list_moves()
    listed_moves = moves[-MAX_LISTED_MOVES:]
    search = next((move.search for move in reversed(listed_moves) if move.search), None)
    has_score = type(game).score is not Game.score and not game.hides_information
    return {
        "style": encode_style(game, state),
        "position": _encode_current_position(session),
        "isFlipped": _starts_at_top(game, session.seat),
        "earlierPositions": _encode_trail(session),
        "actions": [
            {
                "action": action,
                "name": game.action_name(action),
                "label": game.format_move(state, action),
                "clicks": game.locate_action(state, action),
            }
            for action in session.list_actions()
        ],
        "moves": [{"mover": _format_mover(session, move.seat), "name": move.name} for move in listed_moves],
        "moveCount": len(moves),
        "search": search and encode_search(search),
        "score": f"{game.score(state, session.seat):,g}" if has_score else None,
        "canUndo": session.can_undo,
        "result": session.format_result() if session.is_over else None,
        "fault": session.forfeit and (HIDDEN_DETAILS if game.hides_information else session.forfeit.details),
    }


def encode_search(search: SearchSummary) -> JsonObject:
    """Encode `search`. An infinite value becomes text, since JSON has no such number."""
    value = search.value
    return search._asdict() | {"value": value if value is None or isfinite(value) else str(value)}


def _encode_current_position(session: GameSession) -> JsonObject:
    game, state = session.game, session.get_masked_state()
    if game.hides_information or not session.move_count:
        return encode_position(game, state)
    return encode_position(game, state, session.get_masked_state(1), session.get_history()[-1])


def _encode_trail(session: GameSession) -> list[JsonObject]:
    """The earlier positions of a vector drawing, oldest first, with only their trail points."""
    game = session.game
    if game.hides_information or game.draw_shapes(session.get_masked_state()) is None:
        return []
    return [
        {"trailPoints": encode_position(game, session.get_masked_state(plies_ago))["trailPoints"]}
        for plies_ago in range(min(session.move_count, TRAIL_LENGTH), 0, -1)
    ]


def _starts_at_top(game: Game[object], seat: int) -> bool:
    """Whether `seat` moves pieces that start in the top half of the board, judging by the first mover's."""
    state = game.initial()
    if game.seats != 2 or game.player(state) == CHANCE or game.hides_information:
        return False
    clicks = game.locate_action(state, next(iter(game.actions(state))))
    if len(clicks) < 2:
        return False
    origin_row, _ = clicks[0][0]
    return (origin_row < len(game.board(state)) / 2) == (seat == game.player(state))


def _format_mover(session: GameSession, seat: int) -> str:
    if seat == CHANCE:
        return "Chance"
    if seat == session.seat:
        return "You"
    return "Opponent" if session.game.seats == 2 else f"Seat {seat}"
