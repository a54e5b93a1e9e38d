"""`solve_equilibrium` on users' games, its refusals, and policy files."""

import json
from pathlib import Path
from typing import NamedTuple

import pytest

import arena
from arena.equilibrium import requirements
from arena.equilibrium.requirements import find_recall_violation
from arena.learning import compute_exploitability, solve_equilibrium

PASS, BET = 0, 1


class Hand(NamedTuple):
    card: str
    moves: str


class Bluff(arena.Game):
    """Seat 0 sees a card, high with probability 1/4, and may bet; seat 1 then folds or calls."""

    action_count = 2
    chance = True
    ranked_by = "score"

    def initial(self):
        return Hand("", "")

    def player(self, state):
        return len(state.moves) % 2 if state.card else arena.CHANCE

    def actions(self, state):
        return [PASS, BET]

    def chances(self, state):
        return [(0, 0.75), (1, 0.25)]

    def play(self, state, action):
        return Hand(state.card, state.moves + "pb"[action]) if state.card else Hand("LH"[action], "")

    def is_over(self, state):
        return state.moves in ("p", "bp", "bb")

    def score(self, state, seat):
        chips = 1 if state.moves == "bp" else len(state.moves) * (1 if state.card == "H" else -1)
        return -chips if seat else chips

    def reward(self, state, seat):
        return 1 if self.score(state, seat) > 0 else -1

    def mask_state(self, state, seat):
        return Hand("?", state.moves) if seat and state.card else state


class BluffByOutcome(Bluff):
    ranked_by = "outcome"


class BluffWithEntryFee(Bluff):
    def score(self, state, seat):
        return super().score(state, seat) - 5


class BluffWithRake(Bluff):
    def score(self, state, seat):
        return super().score(state, seat) - 0.5 * (state.moves == "bb")


class BluffWithHiddenActions(Bluff):
    def actions(self, state):
        return [BET] if state == Hand("H", "b") else [PASS, BET]


class BluffWithHiddenOrder(Bluff):
    def actions(self, state):
        return [BET, PASS] if state == Hand("H", "b") else [PASS, BET]


class BluffForgettingTheCard(Bluff):
    def is_over(self, state):
        return len(state.moves) == 3

    def mask_state(self, state, seat):
        return Hand("?", state.moves) if state.moves else super().mask_state(state, seat)


class BluffWithoutPayoff(Bluff):
    def score(self, state, seat):
        return float("nan") if state == Hand("H", "bb") else super().score(state, seat)


class EndlessBluff(Bluff):
    def actions(self, state):
        return [PASS]

    def is_over(self, state):
        return False


@pytest.fixture(autouse=True)
def _shorten_validation(monkeypatch):
    monkeypatch.setattr(requirements, "DEFAULT_SAMPLED_PLIES", 500)


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"tolerance": 1e-4}, 0.01),
        ({"method": "cfr+"}, 0.02),
        ({"method": "mccfr", "iterations": 3000}, 0.06),
    ],
)
def test_a_plain_python_game_reaches_its_analytic_equilibrium(settings, error):
    solution = solve_equilibrium(Bluff, **settings)
    assert solution.information_set_count == 3
    assert solution.value == pytest.approx(-1 / 3, abs=error)
    assert solution.get_action_probabilities(Hand("L", ""))[BET] == pytest.approx(1 / 9, abs=error)
    assert solution.get_action_probabilities(Hand("H", "b"))[BET] == pytest.approx(2 / 3, abs=error)
    assert set(solution.list_information_sets()) == {Hand("L", ""), Hand("H", ""), Hand("?", "b")}


def test_the_payoff_follows_ranked_by_and_may_have_a_constant_sum():
    assert solve_equilibrium(BluffByOutcome).value == pytest.approx(-1 / 2, abs=2e-3)
    assert solve_equilibrium(BluffWithEntryFee).value == pytest.approx(-5 - 1 / 3, abs=2e-3)


def test_it_stops_at_the_tolerance_or_the_iteration_limit():
    assert 1e-5 < solve_equilibrium("kuhn").exploitability <= 1e-3
    assert solve_equilibrium("kuhn", iterations=1003).iterations == 1003
    assert solve_equilibrium("kuhn", tolerance=0.1, iterations=1003).iterations == 10


@pytest.mark.parametrize("method", ["dcfr", "mccfr"])
@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("2048", "has seats = 1"),
        ("prisoners_dilemma", "is not zero-sum"),
        (BluffWithRake, "scores add up to -1 in one terminal state and 0 in another"),
        (BluffForgettingTheCard, "lacks perfect recall: seat 0 has the same masked state after the actions"),
        (BluffWithHiddenActions, "legal actions or their order differ"),
        (BluffWithHiddenOrder, "legal actions or their order differ"),
    ],
)
def test_an_unsuitable_game_is_refused_with_the_reason(game, message, method):
    with pytest.raises(arena.InputError, match=message):
        solve_equilibrium(game, method=method)


@pytest.mark.parametrize(
    ("game", "settings", "message"),
    [
        ("rps:throws=20", {}, r"about 10\^19 histories.*mccfr"),
        ("kuhn", {"max_histories": 57}, "more than 57 histories"),
        (BluffWithoutPayoff, {}, r"not finite after the actions \[1, 1, 1\]"),
        (EndlessBluff, {}, "more than 500 plies"),
        ("kuhn", {"method": "cfr"}, "unknown method 'cfr'"),
        ("kuhn", {"iterations": 0}, "iterations must be from 1"),
        ("kuhn", {"tolerance": -1}, "tolerance must be from 0"),
        ("kuhn", {"method": "mccfr", "tolerance": 0.1}, "cannot stop at a tolerance"),
    ],
)
def test_limits_and_invalid_settings(game, settings, message):
    with pytest.raises(arena.InputError, match=message):
        solve_equilibrium(game, **settings)


def test_a_rare_state_without_actions_is_refused():
    class DeadEnd(Bluff):
        def chances(self, state):
            return [(0, 1 - 1e-9), (1, 1e-9)]

        def actions(self, state):
            return [] if state.card == "H" else [PASS, BET]

    with pytest.raises(arena.InputError, match=r"no legal action after the actions \[1\]"):
        solve_equilibrium(DeadEnd)


def test_a_game_from_openspiel_is_solved():
    pytest.importorskip("pyspiel")
    solution = solve_equilibrium("openspiel:name=kuhn_poker")
    assert solution.information_set_count == 12
    assert solution.value == pytest.approx(-1 / 18, abs=2e-3)
    solution.save("kuhn.json")
    game = arena.make_game("openspiel:name=kuhn_poker")
    assert compute_exploitability(game, "cfr:policy=kuhn.json") == pytest.approx(solution.exploitability)


def test_a_tree_of_exactly_max_histories_is_solved():
    assert solve_equilibrium("kuhn", max_histories=58).information_set_count == 12


def test_a_game_too_large_to_enumerate_is_sampled():
    solution = solve_equilibrium(arena.make_game("rps:throws=10").interpreted(), method="mccfr", iterations=1)
    assert solution.exploitability is None
    assert solution.information_set_count > 1000


def test_recall_is_tested_by_sampling():
    assert find_recall_violation(arena.make_game("leduc"), 2000) is None
    assert "keep each seat's earlier moves" in find_recall_violation(BluffForgettingTheCard())
    assert "hides nothing" in find_recall_violation(arena.make_game("tictactoe"))


def test_a_policy_file_restores_the_solution_and_is_never_overwritten():
    solution = solve_equilibrium(Bluff)
    solution.save("bluff.json")
    with pytest.raises(arena.InputError, match="exists"):
        solution.save("bluff.json")
    agent, game = arena.make_agent("cfr:policy=bluff.json"), Bluff()
    for state in solution.list_information_sets():
        assert agent.get_action_probabilities(game, state) == solution.get_action_probabilities(state)
    with pytest.raises(arena.InputError, match=r"bluff\.json is a policy for Bluff, not Kuhn"):
        agent.prepare(arena.make_game("kuhn"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "from a newer Arena"),
        ({"kind": "book"}, "not an Arena policy file"),
        ({"entries": []}, "has no entry for"),
        (
            {"entries": [{"line": [0, 7], "probabilities": {0: 0.5, 1: 0.5}}]},
            "not a probability distribution",
        ),
        ({"entries": [{"line": [], "probabilities": {0: 0.5, 1: 0.5}}]}, "not a probability distribution"),
        ({"entries": [{"line": [0], "probabilities": {0: 0.5, 2: 0.5}}]}, "not a probability distribution"),
        ({"entries": [{"line": [0], "probabilities": {0: 1.5, 1: -0.5}}]}, "not a probability distribution"),
        ({"entries": [{"line": [0, 0], "probabilities": {}}]}, "not a probability distribution"),
    ],
)
def test_an_invalid_policy_file_is_refused(change, message):
    path = Path("bluff.json")
    solve_equilibrium(Bluff, iterations=1).save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(arena.InputError, match=message):
        arena.make_agent("cfr:policy=bluff.json").decide(Bluff(), Hand("L", ""))
