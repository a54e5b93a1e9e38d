"""The checks of `arena check` for hidden information."""

import textwrap

import pytest

from arena.loading.descriptor import create_descriptor
from arena.loading.registry import GAMES
from arena.validation.game_checks import check_game_rules, check_game_search

OPEN_GAME = """
import random
from typing import NamedTuple

import numpy as np

import arena


class State(NamedTuple):
    card: int | None = -1
    guesses: tuple = ()


class Guess(arena.Game):
    action_count, chance = 3, True

    def initial(self):
        return State()

    def player(self, state):
        return arena.CHANCE if state.card == -1 else 0

    def actions(self, state):
        return range(3)

    def play(self, state, action):
        return State(action) if state.card == -1 else State(state.card, (*state.guesses, action))

    def is_over(self, state):
        return len(state.guesses) == 2

    def reward(self, state, seat):
        return 1 if (state.card in state.guesses) == (seat == 0) else -1

    def observe(self, state, seat):
        return np.array([*state.guesses, -1, -1][:2])
"""
MASK = """
def mask_state(self, state, seat):
    return state if state.card == -1 else state._replace(card=None)
"""


@pytest.fixture
def check_methods(write_file, monkeypatch):
    """Checks `OPEN_GAME` with further methods, and returns its failures and its warnings."""
    monkeypatch.setattr("arena.validation.game_checks.MAX_PLAYOUTS", 20)
    monkeypatch.setattr("arena.validation.game_checks.MAX_SEARCHED_STATES", 2)
    monkeypatch.setattr("arena.validation.information_checks.RECALL_PLIES", 100)

    def check(*methods):
        path = write_file("guess.py", OPEN_GAME + textwrap.indent("\n".join(methods), "    "))
        descriptor = create_descriptor(path, GAMES)
        results = check_game_rules(descriptor)[1] + check_game_search(descriptor)
        failures = [result.text for result in results if not result.passed]
        return failures, [result.text for result in results if result.is_warning]

    return check


def define_sampler(expression):
    return f"def sample_state(self, masked_state, seat, seed): return {expression}"


@pytest.mark.parametrize("sampler", ["", define_sampler("masked_state._replace(card=seed % 3)")])
def test_a_valid_game_has_no_failure_and_no_warning(check_methods, sampler):
    assert check_methods(MASK, sampler) == ([], [])


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("def mask_state(self, state, seat): return tuple(state)", "must return a State, not a tuple"),
        ("def mask_state(self, state, seat): return State([])", "must return a hashable state"),
        ("def mask_state(self, state, seat): return State(random.random())", "must be deterministic"),
        ("def mask_state(self, state, seat): return State(state.card - 9)", "must be idempotent"),
        ("def mask_state(self, state, seat): return State(-1, state.guesses)", "player() must follow"),
        ("def actions(self, state): return range(2 if state.card else 3)", "actions() must follow"),
        ("def observe(self, state, seat): return np.array([state.card == 1])", "observe() must follow"),
        ("def render(self, state): return 'JQK'[state.card]", "render() must accept the masked state"),
        (
            "def key(self, state): return 0 if state.card is None else hash(repr(state))",
            "for the masked states",
        ),
        (define_sampler("None"), "must return a State, not a NoneType"),
        (define_sampler("State(seed % 3)"), "but seat 0 sees that as"),
        (define_sampler("masked_state"), "returned one state for every seed"),
        (define_sampler("masked_state._replace(card=random.random())"), "same state for the same seed"),
    ],
)
def test_a_violation_is_reported_with_its_line(check_methods, method, expected):
    (failure, *_), warnings = check_methods(MASK, method)
    assert warnings == []
    assert failure.startswith("guess.py, line ")
    assert expected in failure


def test_an_observation_that_hides_a_card_without_mask_state_is_a_warning(check_methods):
    failures, (warning,) = check_methods()
    assert (failures, "define mask_state" in warning) == ([], True)


def test_an_observation_that_omits_only_the_seats_own_moves_is_no_warning(check_methods):
    assert check_methods("def observe(self, state, seat): return np.array([state.card])") == ([], [])


@pytest.mark.parametrize("card", ["state.card", "-1 if state.card == -1 else 3 + state.card % 3"])
def test_a_mask_that_determines_the_state_is_a_warning(check_methods, card):
    mask = f"def mask_state(self, state, seat): return state._replace(card={card})"
    failures, (warning,) = check_methods(mask)
    assert (failures, "mask_state() hides nothing" in warning) == ([], True)


def test_imperfect_recall_is_a_warning_that_names_cfr(check_methods):
    failures, (warning,) = check_methods(
        "def observe(self, state, seat): return np.array([len(state.guesses)])",
        "def mask_state(self, state, seat): return State(state.card, (0,) * len(state.guesses))",
    )
    assert failures == []
    assert "CFR" in warning
    assert "lacks perfect recall" in warning


def test_a_compiled_game_without_sample_state_is_checked_for_code_that_does_not_compile(
    check_methods, monkeypatch
):
    monkeypatch.setattr("arena.validation.game_checks.list_compile_problems", lambda game: ["a problem"])
    assert check_methods(MASK, "compiled = True") == (["a problem"], [])


def test_a_score_that_needs_a_finished_game_is_reported_with_the_cause(check_methods):
    (failure, *_), _ = check_methods(MASK, "def score(self, state, seat): return state.guesses[1]")
    assert "score() must also accept an unfinished state" in failure


def test_a_large_game_without_sample_state_is_a_warning(check_methods, monkeypatch):
    monkeypatch.setattr("arena.core.sampler.MAX_ENUMERATED_STATES", 5)
    failures, (warning,) = check_methods(MASK)
    assert (failures, "define sample_state" in warning) == ([], True)
