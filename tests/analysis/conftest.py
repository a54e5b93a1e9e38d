import numpy as np
import pandas as pd
import pytest

import arena
from arena.analysis.sprt import compute_expected_score


@pytest.fixture(scope="session")
def results(tmp_path_factory):
    agents = ["random", "minimax", ("first", lambda turn: turn.actions[0])]
    return arena.run(
        ["tictactoe", "pig:target=10"], agents, rounds=10, seed=0, out=tmp_path_factory.mktemp("run")
    )


@pytest.fixture(scope="session")
def simulate_pairs():
    """Samples the scores of pairs for an agent that leads by `elo_lead`.

    With `correlated`, chance that favours one seat usually favours it in both games of a pair.
    """

    def sample_scores(rng, elo_lead, pair_count, draw_rate, correlated):
        samples = rng.random((pair_count, 2))
        if correlated:
            samples[:, 1] = np.where(rng.random(pair_count) < 0.7, 1 - samples[:, 0], samples[:, 1])
        score = compute_expected_score(elo_lead)
        return (samples < score - draw_rate / 2) / 2 + (samples < score + draw_rate / 2) / 2

    return sample_scores


@pytest.fixture(scope="session")
def make_games():
    """Builds a `games` table from ``{(a, b): pairs}``; a pair is a's score from each seat in turn."""

    def build_table(pairings, distinct=True, game="g"):
        parts = []
        for (a, b), pairs in pairings.items():
            scores = np.array(pairs, float)
            seeds = np.arange(len(scores))
            for a_seat in (0, 1):
                for agent, opponent, seat, score in (
                    (a, b, a_seat, scores[:, a_seat]),
                    (b, a, 1 - a_seat, 1 - scores[:, a_seat]),
                ):
                    outcome = np.array(["loss", "draw", "win"])[(2 * score).astype(int)]
                    row = {
                        "agent": agent,
                        "opponent": opponent,
                        "seat": seat,
                        "seed": seeds,
                        "outcome": outcome,
                    }
                    parts.append(pd.DataFrame(row | {"fingerprint": seeds * distinct}))
        return pd.concat(parts, ignore_index=True).assign(
            game=game, nodes=np.nan, counted=0, seconds=0.0, decisions=1
        )

    return build_table
