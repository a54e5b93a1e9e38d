import pandas as pd
import pytest

from arena.tournament.scheduling.ladder_record import LadderRecord


@pytest.mark.parametrize(
    ("opening_count", "fingerprints", "expected"),
    [(1, [7], False), (1, [7, 7], True), (1, [7, 8, 7], False), (2, [7, 7], False), (2, [7, 7, 8], True)],
)
def test_a_pairing_is_repeating_only_once_it_has_played_every_opening(opening_count, fingerprints, expected):
    record = LadderRecord()
    record.set_entrants(["a", "b"], opening_count)
    for agent, opponent in ("ab", "ba"):
        columns = {"agent": agent, "opponent": opponent, "outcome": "win", "fingerprint": fingerprints}
        record.add_outcomes(pd.DataFrame(columns))
    assert record.find_repeating_pairings()[0, 1] == expected
