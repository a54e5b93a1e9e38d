from pathlib import Path

import pytest
from arena.games.chase.characters import Characters, Machine, Mode, Transition, load_machine
from arena.games.chase.characters.behaviours import BEHAVIOURS

import arena
from arena.core.capabilities import SupportsDiagram

NORTH, EAST, SOUTH, WEST, STAY = range(5)
RING_LAYOUT = "%%%%%%%%%\n%P     .%\n% %%%%% %\n% G     %\n%%%%%%%%%"
MACHINE_TOML = """
[states.idle]
behaviour = "sleep"
transitions = [{ when = "time >= 2 and not scared", to = "go" }]
[states.go]
behaviour = "patrol"
route = [[7, 1], [1, 1]]
"""


@pytest.fixture
def ring_game(write_file):
    return arena.make_game("chase", maze=write_file("ring.lay", RING_LAYOUT))


@pytest.mark.parametrize("name", [*BEHAVIOURS, "guard", "pack", "forager"])
def test_every_behaviour_and_machine_plays_both_seats_reproducibly(name, assert_same_rows):
    settings = {"games": ["chase:maze=large,move_limit=60"], "rounds": 2, "workers": 1}
    results = arena.run(agents=[f"characters:runner={name},ghosts={name}", "random"], **settings)
    assert results.forfeits().empty
    assert_same_rows(
        results, arena.run(agents=[f"characters:runner={name},ghosts={name}", "random"], **settings)
    )


def test_chase_and_flee_move_in_opposite_directions_and_count_nodes(ring_game, play_actions):
    chasing, fleeing = (
        Characters(ghosts=name).decide(ring_game, play_actions(ring_game, STAY)) for name in ("chase", "flee")
    )
    assert (chasing.action, fleeing.action) == (WEST, EAST)
    assert chasing.nodes > fleeing.nodes == 1


def test_seeking_needs_a_line_of_sight(ring_game, play_actions):
    def collect_actions(state):
        return {Characters(ghosts="seek").decide(ring_game, state, seed).action for seed in range(20)}

    hidden_state = play_actions(ring_game, STAY)
    assert collect_actions(hidden_state) == {EAST, WEST}
    assert collect_actions(hidden_state._replace(runner=int(ring_game.maze.cell_at[3, 7]))) == {EAST}


def test_intercepting_aims_ahead_of_the_runner(ring_game):
    cell, actions = ring_game.maze.cell_at.tolist(), {}
    for name in ("chase", "intercept"):
        agent = Characters(ghosts=name)
        for moves, x in enumerate((2, 3)):
            ghost = (cell[3][4],)
            state = ring_game.initial()._replace(
                runner=cell[1][x], ghosts=ghost, came_from=ghost, turn=1, moves=moves
            )
            actions[name] = agent.decide(ring_game, state).action
    assert actions == {"chase": WEST, "intercept": EAST}


@pytest.mark.parametrize(
    "file_text", [MACHINE_TOML, "\ufeff" + MACHINE_TOML.replace("\n", " \r\n"), MACHINE_TOML.upper()]
)
def test_a_machine_from_a_file_changes_state_and_follows_its_route(write_file, file_text):
    game = arena.make_game(
        "chase", maze=write_file("lone.lay", RING_LAYOUT.replace("G", ".").replace(" .%", "  %"))
    )
    Path("m.toml").write_bytes(file_text.encode())
    agent, state, steps = arena.make_agent("characters:runner=m.toml"), game.initial(), []
    for _ in range(10):
        decision = agent.decide(game, state)
        steps.append((decision.note, decision.action))
        state = game.play(state, decision.action)
    assert steps == [("runner: idle", STAY)] * 2 + [("runner: go", EAST)] * 6 + [("runner: go", WEST)] * 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('to = "go"', 'to = "goo"', "state 'idle': unknown state 'goo'; did you mean 'go'"),
        ('to = "go"', 'to = "idle"', "unreachable.*'go'"),
        ('"sleep"', '"slep"', "did you mean 'sleep'"),
        ("time >=", "tme >=", "did you mean 'time'"),
        ("time >= 2", "__import__('os')", "not a condition"),
        ("route", "rout", "state 'go'.*unknown key 'rout'"),
        ("[7, 1]", "[0, 0]", r"\(0, 0\) is not an open cell"),
    ],
)
def test_an_invalid_machine_is_rejected_with_the_cause(ring_game, write_file, old, new, message):
    with pytest.raises(arena.InputError, match=message):
        arena.run(
            ring_game, [f"characters:runner={write_file('m.toml', MACHINE_TOML.replace(old, new))}", "random"]
        )


def test_a_python_machine_is_user_code_and_can_forfeit():
    machine = Machine(
        {"calm": Mode("wander", [Transition(lambda view: view.time == 1, "odd")]), "odd": Mode(lambda _: 9)}
    )
    results = arena.run("chase", [("mine", Characters(machine, machine)), "random"], rounds=1)
    assert results.forfeits()[["agent", "forfeits"]].to_numpy().tolist() == [["mine", 2]]


def test_the_pack_scatters_chases_and_flees_and_replays_show_it():
    results = arena.run("chase:maze=large", ["characters", "characters"], rounds=3)
    notes = " ".join(results.moves["note"])
    assert all(f"ghost 4: {mode}" in notes for mode in ("scatter", "chase", "flee"))
    assert all(f"runner: {mode}" in notes for mode in ("forage", "flee", "hunt"))
    caption = next(results.replays([0])).format_caption(2)
    assert caption.endswith("[ghost 1: scatter] [seat 0: runner: forage]")


def test_a_diagram_has_every_state_and_transition(run_cli):
    dot = run_cli("machine", "guard").stdout
    assert dot.strip() == load_machine("guard").format_dot()
    assert (dot.count("shape=box"), dot.count("->")) == (3, 1 + 7)


def test_characters_supports_diagrams():
    agent = Characters()
    assert isinstance(agent, SupportsDiagram)
    assert agent.format_diagram("pack") == load_machine("pack").format_dot()


def test_a_behaviour_function_reads_its_route(ring_game):
    routes = []

    def record_route(view):
        routes.append(view.route)
        return min(view.steps)

    agent = Characters(runner=Machine({"patrolling": Mode(record_route, route=[(1, 1)])}))
    agent.decide(ring_game, ring_game.initial())
    assert routes == [[(1, 1)]]
