"""Reduces each game of three or more seats to a comparison of every two of its agents."""

import numpy as np

from .cells import PAIRING_KEYS
from .columns import Columns
from .groups import Groups

COMPARISON_COLUMNS = ["game_id", "reward", "termination"]
"""The optional columns of the `games` table that comparisons require."""
_KEYS = [*PAIRING_KEYS, "other_agent", "seat_count"]


def sum_comparisons(rows: Columns) -> Columns:
    """Count the comparisons with each `other_agent`, in decoded rows of games of three or more seats.

    A comparison belongs to the agent with the lower reward, and a tie to the earlier seat. The agents that
    remain after a forfeit are not compared with each other.

    Returns:
        A row for each pairing, `other_agent` and `seat_count`, with the counts of `games` and `draws`.
    """
    order = rows["game_id"].argsort(kind="stable")
    game_ids = rows["game_id"][order]
    starts = game_ids.searchsorted(game_ids)
    seat_counts = game_ids.searchsorted(game_ids, "right") - starts
    # Join each row to every row of its game.
    indices, offsets = np.nonzero(np.arange(seat_counts.max()) < seat_counts[:, None])
    own, other = order[indices], order[starts[indices] + offsets]
    rewards, seats = rows["reward"], rows["seat"]
    is_draw = (rewards[own] == rewards[other]) & (seats[own] < seats[other]) & ~rows["is_forfeited"][own]
    is_owned = is_draw | (rewards[own] < rewards[other])
    own, other = own[is_owned], other[is_owned]
    groups = Groups(
        *(rows[name][own] for name in PAIRING_KEYS), rows["agent"][other], seat_counts[indices[is_owned]]
    )
    counts = {"games": groups.sum_values(None), "draws": groups.sum_values(is_draw[is_owned])}
    return dict(zip(_KEYS, groups.keys, strict=True)) | counts
