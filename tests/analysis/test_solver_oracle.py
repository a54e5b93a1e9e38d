from types import SimpleNamespace

import pytest

from arena.analysis import solver_oracle
from arena.errors import UnsolvedError


@pytest.mark.parametrize(
    ("solvable_flags", "expected_limits"),
    [
        ([False, False, True, True], [1000, 1000, 11, 11]),
        ([True, False, False, False, False], [1000, 1000, 1000, 1000, 11]),
        ([False, True] * 3, [1000] * 6),
    ],
)
def test_the_node_limit_drops_once_failures_outnumber_solutions(monkeypatch, solvable_flags, expected_limits):
    used_limits = []

    def make_solver(node_limit):
        def compute_move_outcomes(game, state):
            used_limits.append(node_limit)
            if not solvable_flags[state]:
                raise UnsolvedError("the node limit is reached")
            return {0: 1}

        return SimpleNamespace(compute_move_outcomes=compute_move_outcomes)

    monkeypatch.setattr(solver_oracle, "_make_outcome_solver", make_solver)
    oracle = solver_oracle.SolverOracle(1000, failure_limit=2)
    game = SimpleNamespace(seats=2, zero_sum=True, chance=False, compiled=True)
    for state in range(len(solvable_flags)):
        oracle.get_action_scores(SimpleNamespace(name="game", game=game), state)
    assert used_limits == expected_limits
