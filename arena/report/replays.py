"""The JSON encoding of replays, which ``static/viewer.js`` shows."""

import base64
import gzip
import math
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from ..core.notation import format_action
from ..core.search_hints import WIN_VALUE
from ..match.replay import RecordedMove, Replay, format_search_stats
from .positions import JsonObject, dump_json, encode_position, encode_style, list_marked_cells


class CompressedReplay(NamedTuple):
    game_id: int
    title: str
    data: str
    """The result of `encode_replay` as JSON, compressed with gzip and encoded in Base64."""


def encode_replay[State](
    replay: Replay[State],
    better_moves: Mapping[int, str] | None = None,
    seat: int | None = None,
    logs_by_ply: Mapping[int, str] | None = None,
) -> JsonObject:
    """Encode `replay` as the argument of a viewer's ``load``.

    Args:
        replay: A replay that is already redacted for its reader.
        better_moves: The better move for each ply that was a mistake.
        seat: In a game of hidden information, the seat whose view is encoded, with only its own values
            and notes.
        logs_by_ply: The agents' output during each ply.

    Raises:
        InputError: If the game has no such seat.
    """
    game, frames = replay.game, replay.list_frames(seat)
    is_masked = seat is not None and game.hides_information
    first_state = frames[0].state
    encoded_frames: list[JsonObject] = [
        {"caption": frames[0].caption, "position": encode_position(game, first_state)}
    ]
    for previous, frame in pairwise(frames):
        move, caption = replay.moves[frame.ply], frame.caption
        position = encode_position(game, frame.state, previous.state, None if is_masked else move.action)
        if is_masked and move.seat == seat:
            caption += format_search_stats(move.value, move.depth, move.nodes)
            caption += f" [{move.note}]" if move.note else ""
        encoded_move: JsonObject = (
            {"name": frame.seen_name, "seat": move.seat}
            if is_masked and move.seat != seat
            else _encode_move(replay, frame.ply)
        )
        log = logs_by_ply.get(frame.ply) if logs_by_ply else None
        encoded_frames.append({"caption": caption, "position": position, "move": encoded_move, "log": log})
    return {
        "style": encode_style(game, first_state),
        "agents": [row["agent"] for row in replay.seats],
        "ending": replay.ending,
        "frames": encoded_frames,
        "mistakes": [] if is_masked else encode_mistakes(replay, better_moves or {}),
    }


def encode_mistakes[State](replay: Replay[State], better_moves: Mapping[int, str]) -> list[JsonObject]:
    """Encode the better move for each ply in `better_moves` as the argument of a viewer's ``setMistakes``."""
    game, mistakes = replay.game, list[JsonObject]()
    for ply, better_move in better_moves.items():
        state = replay.states[ply]
        # Names need not be unique, so `parse_move` could fail where this search does not.
        actions = (action for action in game.actions(state) if game.format_move(state, action) == better_move)
        action = next(actions, None)
        cells = [] if action is None else list_marked_cells(game, state, action)
        mistakes.append({"ply": ply, "better": better_move, "cells": cells})
    return mistakes


def compress_replay[State](replay: Replay[State], better_moves: Mapping[int, str]) -> CompressedReplay:
    """Encode `replay` for ``viewer.html``, which embeds it in a page."""
    text = dump_json(encode_replay(replay, better_moves))
    data = base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
    return CompressedReplay(replay.game_id, f"{replay.title} ({replay.ending})", data)


def _encode_move[State](replay: Replay[State], ply: int) -> JsonObject:
    move = replay.moves[ply]
    return {
        "name": format_action(replay.game, replay.states[ply], move.action),
        "seat": move.seat,
        "value": _encode_value(move),
        "nodes": move.nodes,
    }


def _encode_value(move: RecordedMove) -> float | None:
    """JSON has no NaN and no infinity, which a user's agent may report."""
    if move.value is None or math.isnan(move.value):
        return None
    return min(max(move.value, -WIN_VALUE), WIN_VALUE)
