import copy
import gc
import pickle
import weakref
from pathlib import Path

import pytest

import arena
from arena.loading.factory import get_original_spec


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("alphabta", "did you mean 'alphabeta'"),
        ("alphabeta:dept=3", "did you mean 'depth'"),
        ("alphabeta:depth=deep", "depth must be an integer"),
        ("alphabeta:depth=0", "depth must be from 1"),
        ("alphabeta:time=nan", "time must be from"),
        ("alphabeta:table=maybe", "true or false"),
        ("alphabeta:ties=frist", "did you mean 'first'"),
        ("alphabeta:depth", "name=value"),
        ("alphabeta:depth=1,depth=2", "twice"),
        ("alphabeta:depth.x=1", "not a mapping"),
        ("random:depth=1", "unknown option 'depth'"),
        ("missing.py", "cannot read"),
        ("", "has no name"),
    ],
)
def test_an_invalid_spec_raises_an_error_that_names_the_cause(spec, message):
    with pytest.raises(arena.InputError, match=message):
        arena.make_agent(spec)


def test_the_original_spec_includes_keyword_options():
    assert get_original_spec(arena.make_game("nim", heap=11)) == "nim:heap=11"
    assert (
        get_original_spec(arena.make_agent("alphabeta:depth=2", ties="first"))
        == "alphabeta:depth=2,ties=first"
    )
    assert get_original_spec(arena.make_agent("alphabeta", weights={"food": 2})) is None


def test_a_modified_object_and_its_copies_have_no_original_spec(run_cli):
    run_cli("new", "game", "mine")
    game = arena.make_game("mine.py")
    assert get_original_spec(game) == "mine.py"
    game.stones += 1
    for instance in (game, copy.copy(game), copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert get_original_spec(instance) is None
    assert get_original_spec(arena.make_game("nim").interpreted()) is None


def test_a_user_agent_keeps_its_original_spec_after_playing(write_file):
    path = write_file("bot.py", "class Bot:\n    def act(self, turn):\n        return turn.actions[0]")
    agent, game = arena.make_agent(path), arena.make_game("nim").interpreted()
    agent.restart()
    agent.decide(game, game.initial())
    assert get_original_spec(agent) == path


def test_a_frozen_dataclass_game_has_an_original_spec(run_cli, write_file):
    run_cli("new", "game", "base")
    source = """
from dataclasses import dataclass

@dataclass(frozen=True)
class Frozen(BaseGame):
    stones: int = 5
"""
    write_file("frozen.py", Path("base.py").read_text() + source)
    assert get_original_spec(arena.make_game("frozen.py", stones=7)) == "frozen.py:stones=7"


@pytest.mark.parametrize(("make", "spec"), [(arena.make_game, "chase"), (arena.make_agent, "alphabeta")])
def test_recording_the_spec_does_not_keep_the_object_alive(make, spec):
    reference = weakref.ref(make(spec))
    gc.collect()
    assert reference() is None
