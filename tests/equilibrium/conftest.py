from functools import cache

import pytest

import arena
from arena.equilibrium.sequence_form import SequenceForm


@pytest.fixture(scope="session")
def get_form():
    """The sequence form of a compiled built-in game."""
    return cache(lambda name: SequenceForm(arena.make_game(name)))
