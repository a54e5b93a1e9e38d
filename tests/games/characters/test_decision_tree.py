import itertools
import random
from collections import Counter
from pathlib import Path

import pytest
from arena.games.characters import (
    Branch,
    Characters,
    Leaf,
    Machine,
    Mode,
    RandomBranch,
    Transition,
    Tree,
    load_machine,
    load_tree,
)
from arena.games.characters.decision_tree import MAX_DEPTH, MAX_NODE_COUNT
from arena.games.characters.domain import CharacterView
from arena.games.characters.machine_instance import MachineInstance

import arena
from arena.loading.descriptor import describe_spec
from arena.loading.specs import Spec

EAST, WEST, STAY = 1, 3, 4
LAYOUT = "%%%%%%%%%\n%P      %\n% %%%%% %\n% . .   %\n%%%%%%%%%"
TREE_TOML = """
[nodes]
early = { when = "time < 2", yes = "sleep", no = "late" }
late = { random = { rounds = 1 }, hold = 3 }
rounds = { behaviour = "patrol", route = [[7, 1], [1, 1]] }
"""
TREE_STEPS = [("early > sleep", STAY)] * 2 + [("early > late > rounds", EAST)] * 2


@pytest.fixture
def play_runner(write_file):
    game = arena.make_game("chase", maze=write_file("ring.lay", LAYOUT))

    def play(source, move_count=4):
        agent, state, steps = Characters(runner=source), game.initial(), []
        agent.prepare(game)
        for _ in range(move_count):
            decision = agent.decide(game, state)
            steps.append((decision.note, decision.action))
            state = game.play(state, decision.action)
        return steps

    return play


def select_behaviours(tree, move_count, seed=0):
    instance = MachineInstance(Machine({"tree": Mode(tree)}), "runner", seed)
    return [instance.select_leaf(CharacterView({}, random.Random(0))).behaviour for _ in range(move_count)]


def create_chain(depth):
    """Return a tree with `depth` branches in series, and 2 ** depth paths."""
    nodes = {f"n{index}": Branch("time > 1", f"n{index + 1}", f"n{index + 1}") for index in range(depth)}
    return Tree(nodes | {f"n{depth}": Leaf("sleep")})


@pytest.mark.parametrize("text", [TREE_TOML, "\ufeff" + TREE_TOML.replace("\n", " \r\n"), TREE_TOML.upper()])
def test_a_tree_controls_a_character_and_notes_its_path(play_runner, text):
    Path("t.toml").write_bytes(text.encode())
    assert play_runner("t.toml") == [(f"runner: tree > {path}", action) for path, action in TREE_STEPS]


@pytest.mark.parametrize("body", ['tree = "Rounds.toml"', TREE_TOML.replace("[nodes]", "[states.go.nodes]")])
def test_a_state_has_a_tree_inline_or_in_a_file_beside_the_machine(play_runner, body):
    Path("ai").mkdir()
    Path("ai/Rounds.toml").write_text(TREE_TOML)
    Path("ai/m.toml").write_text(
        '[states.idle]\nbehaviour = "sleep"\ntransitions = [{ when = "time > 0", to = "go" }]\n'
        f"[states.go]\n{body}"
    )
    expected = [("runner: idle", STAY), *((f"runner: go > {path}", action) for path, action in TREE_STEPS)]
    assert play_runner("ai/m.toml", 5) == expected


def test_a_run_stores_the_tree_file_of_a_state(write_file):
    write_file("m.toml", '[states.go]\ntree = "t.toml"')
    write_file("t.toml", '[nodes]\nroot = { behaviour = "flee" }')
    descriptor = describe_spec(Spec("characters", options="runner=m.toml"))
    Path("m.toml").unlink()
    Path("t.toml").unlink()
    game = arena.make_game("chase")
    assert descriptor.make_agent().decide(game, game.initial()).note == "runner: go > root"


def test_random_choices_follow_the_weights_and_the_seed():
    tree = Tree({"root": RandomBranch({"flee": 3, "wander": 1})})
    choices = select_behaviours(tree, 4000)
    assert Counter(choices)["flee"] == pytest.approx(3000, abs=110)  # Four standard deviations.
    assert choices[:50] == select_behaviours(tree, 50) != select_behaviours(tree, 50, seed=1)


def test_a_random_choice_is_held_for_exactly_hold_moves():
    choices = select_behaviours(Tree({"root": RandomBranch({"flee": 1, "wander": 1}, hold=5)}), 500)
    run_lengths = [len(list(run)) for _, run in itertools.groupby(choices)]
    assert min(run_lengths) == 5
    assert all(length % 5 == 0 for length in run_lengths)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("time <", "tme <", "node 'early': unknown sense 'tme'; did you mean 'time'"),
        ('"sleep"', '"slep"', "node 'early': unknown node or behaviour 'slep'; did you mean 'sleep'"),
        ('no = "late"', 'no = "lat"', "node 'early': .*did you mean 'late'"),
        ('"patrol"', '"patrl"', "node 'rounds': unknown behaviour 'patrl'; did you mean 'patrol'"),
        (', no = "late"', "", "node 'early': .*missing required field `no`"),
        ('no = "late"', 'no = "flee"', "unreachable from 'early': node 'late', 'rounds'"),
        ("rounds = 1", "rounds = 1, early = 1", "node 'early' is in a cycle: early > late > early"),
        *(
            ("rounds = 1", f"rounds = {weight}", "node 'late': the weight of 'rounds'")
            for weight in ("0", "-1", "nan", "inf", '"3"')
        ),
        ("rounds = 1", "", "node 'late': a random node needs at least one child"),
        (TREE_TOML, "", "the file is empty"),
        ("hold = 3", "hold = 0", "node 'late': hold must be"),
        ('"patrol"', "{ patrol = 1, flee = 2 }", "node 'rounds': behaviours cannot be blended in chase"),
        ("[7, 1]", "[7.5, 1]", "node 'rounds': a point of a route must be two integers"),
        ("[7, 1]", "[0, 0]", r"\(0, 0\) is not an open cell"),
    ],
)
def test_an_invalid_tree_is_rejected_with_the_node(play_runner, write_file, old, new, message):
    with pytest.raises(arena.InputError, match=message):
        play_runner(write_file("t.toml", TREE_TOML.replace(old, new)))


def test_depth_and_size_are_limited():
    assert select_behaviours(create_chain(MAX_DEPTH), 1) == ["sleep"]
    with pytest.raises(arena.InputError, match=f"node 'n{MAX_DEPTH}'.*limit of {MAX_DEPTH}"):
        create_chain(MAX_DEPTH + 1)
    with pytest.raises(arena.InputError, match=f"node 'n{MAX_NODE_COUNT}'.*limit is 1,000"):
        create_chain(MAX_NODE_COUNT)


def test_the_note_of_a_long_path_keeps_its_end(play_runner):
    ((note, _),) = play_runner(create_chain(MAX_DEPTH), 1)
    assert len(note) <= 400
    assert note.startswith("runner: tree > ... > ")
    assert note.endswith("n99 > n100")


def test_a_machine_is_not_a_tree():
    with pytest.raises(arena.InputError, match="tree guard: expected a tree"):
        load_tree("guard")


def test_a_function_in_a_tree_is_user_code():
    assert not Characters("opportunist").runs_user_code
    for node in (Branch(lambda view: view.scared, "flee", "chase"), Leaf(lambda _: STAY)):
        tree = Tree({"root": node})
        assert Characters(tree).runs_user_code
        assert Characters(ghosts=Machine({"a": Mode(tree, [Transition("scared", "a")])})).runs_user_code


def test_a_diagram_draws_a_shared_node_once(run_cli):
    dot = run_cli("machine", "opportunist", "--game", "chase").stdout
    assert dot.strip() == load_machine("opportunist").format_dot()
    assert (dot.count("shape=diamond"), dot.count("-> s0n3 "), dot.count('label="80%"')) == (4, 2, 1)
    assert load_tree("opportunist").format_dot().count("->") == 10
