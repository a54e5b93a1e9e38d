"""A repeated game is no new evidence."""

import pandas as pd
import pytest

from arena.analysis import aggregate_games, compute_standings

BOUNDS = [f"{name}_{bound}" for name in ("win_rate", "elo", "mean_score") for bound in ("low", "high")]


def make_deterministic_games(seat_count, opening_count, round_count):
    """Schedule as a run does. The opening and the lineup decide each game."""
    agents, rows = list("abc"[:seat_count]), []
    for round_index in range(round_count):
        opening = round_index % opening_count if opening_count else None
        order = agents[::-1] if round_index % 2 else agents
        for rotation in range(seat_count):
            lineup = order[rotation:] + order[:rotation]
            winner = max(lineup[(opening or 0) % 2], lineup[(opening or 0) % seat_count - 1])
            fingerprint = int.from_bytes("".join(lineup).encode()) * 10 + (opening or 0)
            rows += [
                {
                    "game_id": round_index * seat_count + rotation,
                    "seed": round_index,
                    "opening": opening,
                    "fingerprint": fingerprint,
                    "seat": seat,
                    "agent": agent,
                    "opponent": " + ".join(sorted(set(agents) - {agent})),
                    "outcome": "win" if agent == winner else "loss",
                    "reward": float(agent == winner),
                    "score": float(fingerprint * (seat + 1) % 7),
                }
                for seat, agent in enumerate(lineup)
            ]
    return pd.DataFrame(rows).assign(
        game="g", termination="finished", nodes=0, counted=0, seconds=0.0, decisions=1
    )


@pytest.mark.parametrize(
    ("seat_count", "opening_count", "period"), [(2, 4, 4), (3, 4, 4), (3, 3, 6), (3, 0, 2)]
)
def test_repeated_rounds_do_not_narrow_intervals(seat_count, opening_count, period):
    once, repeated = (
        compute_standings(make_deterministic_games(seat_count, opening_count, period * repeat_count))
        for repeat_count in (1, 10)
    )
    assert repeated["games"].tolist() == (10 * once["games"]).tolist()
    assert (once["mean_score_high"] > once["mean_score_low"]).any()
    pd.testing.assert_frame_equal(repeated[["agent", *BOUNDS]], once[["agent", *BOUNDS]])


def test_counts_grow_past_one_byte_across_chunks(make_games):
    games = make_games({("a", "b"): [(1, 1), (1, 0), (1, 0.5)] * 100})
    standings = compute_standings(aggregate_games(chunk for _, chunk in games.groupby(games["seed"] // 100)))
    assert standings[["games", "wins", "distinct_games"]].iloc[0].tolist() == [600, 400, 600]
    pd.testing.assert_frame_equal(standings, compute_standings(games))
