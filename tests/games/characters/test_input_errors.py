import re

import pytest
from arena.games.characters import (
    Branch,
    Characters,
    Machine,
    Mode,
    RandomBranch,
    Transition,
    Tree,
    load_machine,
)

import arena
from arena.errors import InputError


@pytest.mark.parametrize(
    ("mode", "message"),
    [
        ("wander", "expected a Mode, not 'wander'"),
        (Mode("wander", Transition("time > 1", "a")), "transitions must be a list of Transition"),
        (Mode("wander", [("time > 1", "a")]), "transitions must be a list of Transition"),
        (Mode("wander", [Transition("time > 1", "a", 2)]), "reaction must be (mean, standard deviation)"),
        (Mode("wander", [Transition("time > 1", "a", (2,))]), "reaction must be (mean, standard deviation)"),
        (Mode("wander", [Transition("(scared)", "a")]), "'(scared)' is not a condition: parentheses"),
        (Mode("patrol", route=(5, 5)), "a route must be a list of (x, y) points, not (5, 5)"),
    ],
)
def test_malformed_mode_error_names_the_state(mode, message):
    with pytest.raises(InputError, match=re.escape(f"state 'a': {message}")):
        Machine({"a": mode})


@pytest.mark.parametrize(
    ("constructor", "argument", "message"),
    [
        (Machine, [Mode("wander")], "modes must be a dict"),
        (Tree, Branch("scared", "flee", "wander"), "nodes must be a dict"),
        (Tree, {"a": RandomBranch(["flee", "wander"])}, "node 'a': weights must be a dict"),
        (Characters, lambda view: 0, "runner cannot be a function"),
        (load_machine, "pursue*2+avoid", "neither a file nor a blend"),
    ],
)
def test_malformed_argument_is_rejected(constructor, argument, message):
    with pytest.raises(InputError, match=message):
        constructor(argument)


@pytest.mark.parametrize(
    ("text", "expected_key"),
    [
        ('[states.a]\nbehavior = "wander"', "behaviour"),
        ('[states.a]\nbehaviour = "wander"\ntransition = []', "transitions"),
        ("[nodes]\na = { randon = { flee = 1 } }", "random"),
        ('[node]\na = { behaviour = "flee" }', "nodes"),
    ],
)
def test_unknown_toml_key_error_suggests_the_closest_key(tmp_path, text, expected_key):
    path = tmp_path / "character.toml"
    path.write_text(text)
    with pytest.raises(InputError, match=f"did you mean '{expected_key}'"):
        load_machine(path)


def test_waypoint_outside_the_pursuit_map_is_reported_as_a_waypoint():
    agent = Characters(chaser=Machine({"a": Mode("follow_path", route=[(500, 5)])}))
    with pytest.raises(InputError, match=re.escape("waypoint: (500, 5) is outside the boundary")):
        agent.prepare(arena.make_game("pursuit"))
