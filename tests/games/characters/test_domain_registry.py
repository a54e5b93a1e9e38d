import pytest
from arena.games.characters import Branch, Characters, Leaf, Tree, load_machine

import arena

PURSUIT_TREE_TOML = """
[nodes]
first = { when = "time < 1 and speed < 100", yes = "seek", no = "blend" }
blend = { behaviour = { pursue = 2, wander = 1 } }
"""


def test_a_tree_with_a_blend_plays_pursuit(write_file):
    game, agent = arena.make_game("pursuit"), Characters(chaser=str(write_file("t.toml", PURSUIT_TREE_TOML)))
    state, notes = game.initial(), []
    for _ in range(4):
        decision = agent.decide(game, state)
        if game.player(state) == 0:
            notes.append(decision.note.split(", ")[0])
        state = game.play(state, decision.action)
    assert notes == ["chaser: tree > first > seek", "chaser: tree > first > blend"]


def test_errors_come_from_the_game_that_fits_best(write_file):
    with pytest.raises(arena.InputError, match="node 'first': unknown sense 'sped'; did you mean 'speed'"):
        load_machine(write_file("t.toml", PURSUIT_TREE_TOML.replace("speed", "sped")))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"chaser": "guard"}, "'guard' is for chase"),
        ({"runner": "t.toml"}, r"valid for pursuit \(options chaser, evader\), not for chase: node 'first'"),
        ({"evader": Tree({"root": Branch("scared", "flee", "wander")})}, "evader: it is valid for chase"),
        ({"ghosts": Tree({"root": Leaf({"flee": 1, "wander": 1})})}, "ghosts: it is valid for pursuit"),
    ],
)
def test_a_machine_for_another_game_is_rejected(write_file, options, message):
    write_file("t.toml", PURSUIT_TREE_TOML)
    with pytest.raises(arena.InputError, match=message):
        Characters(**options)


def test_an_agent_whose_options_are_all_for_another_game_is_rejected():
    with pytest.raises(arena.InputError, match="option chaser has no effect in chase; set runner or ghosts"):
        Characters(chaser="seek").prepare(arena.make_game("chase"))
