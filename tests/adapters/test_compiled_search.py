import random
from pathlib import Path

import pytest

import arena
from arena.core.agent import Clock

MUTUAL_RECURSION_SOURCE = """
    import arena

    BONUS = 0

    def maximise(game, state, seat, depth, alpha=-1000, beta=1000):
        best_action = None
        for action in game.actions(state):
            value = evaluate(game, game.play(state, action), seat, depth - 1, alpha, beta)
            if value > alpha:
                alpha, best_action = value, action
            if alpha >= beta:
                break
        return alpha, best_action

    def evaluate(game, state, seat, depth, alpha, beta):
        if game.is_over(state):
            return 100 * game.reward(state, seat)
        if depth == 0:
            return game.features(state, seat)[0] / 3 + BONUS
        if game.player(state) == arena.CHANCE:
            total = 0
            for outcome, probability in game.chances(state):
                total += probability * evaluate(game, game.play(state, outcome), seat, depth, -1000, 1000)
            return total
        if game.player(state) == seat:
            return maximise(game, state, seat, depth, alpha, beta)[0]
        return -maximise(game, state, 1 - seat, depth, beta=-alpha, alpha=-beta)[0]

    def act(turn):
        value, action = maximise(turn.game, turn.state, turn.player, depth=3, alpha=-1e3, beta=1e3)
        return arena.Decision(action, value=value)
"""

MCTS_SOURCE = """
    import math
    import arena

    class Timeout(Exception):
        pass

    class Node:
        def __init__(self, state, parent, action, actions):
            self.state, self.parent, self.action, self.untried = state, parent, action, actions
            self.children, self.visit_count, self.total_reward = [], 0, 0.0

    class Mcts:
        compiled = COMPILED

        def __init__(self, simulations=60):
            self.simulations, self.ply_count = simulations, 0

        def act(self, turn):
            game, root = turn.game, Node(turn.state, None, None, list(turn.actions))
            try:
                for _ in range(self.simulations):
                    node = root
                    while not node.untried and node.children:
                        node = max(node.children, key=self.compute_bound)
                    if node.untried:
                        node = self.expand(game, node)
                    reward = self.run_rollout(turn, node.state)
                    while node:
                        node.visit_count += 1
                        if node.parent:
                            is_own = game.player(node.parent.state) == turn.player
                            node.total_reward += reward if is_own else -reward
                        node = node.parent
            except Timeout:
                return arena.Decision(turn.actions[0], note="timeout")
            best = max(root.children, key=lambda child: child.visit_count)
            return arena.Decision(best.action, note=f"{self.ply_count} {turn.seed} {turn.rng.random()}")

        def compute_bound(self, node):
            exploration = math.sqrt(2 * math.log(node.parent.visit_count) / node.visit_count)
            return node.total_reward / node.visit_count + exploration

        def expand(self, game, node):
            action = node.untried.pop()
            state = game.play(node.state, action)
            actions = [] if game.is_over(state) else game.actions(state)
            node.children.append(Node(state, node, action, actions))
            return node.children[-1]

        def run_rollout(self, turn, state):
            game, rng = turn.game, turn.rng
            if turn.time_left < 0.01:
                raise Timeout
            while not game.is_over(state):
                actions = game.actions(state)
                rng.shuffle(actions)
                action = rng.choice(actions) if rng.random() < 0.5 else actions[rng.integers(len(actions))]
                state = game.play(state, action)
                self.ply_count += rng.integers(1, 3)
            return game.reward(state, turn.player)
"""

INLINE_PLAYOUT_SOURCE = """
    import random
    from random import choice
    import arena

    class Node:
        def __init__(self, game, state, action):
            self.game, self.state, self.action, self.wins = game, state, action, 0

        def simulate(self, seat):
            state, ply_count = self.state, 0
            while not self.game.is_over(state):
                actions = self.game.actions(state)
                random.shuffle(actions)
                action = choice(actions) if random.random() < 0.5 else actions[random.randrange(len(actions))]
                state = self.game.play(state, action)
                ply_count += random.randint(1, 3) + (random.uniform(-1, 2) > 0)
            self.wins += self.game.reward(state, seat)
            return ply_count

    def search(game, root, seat):
        nodes = []
        for action in game.actions(root):
            nodes.append(Node(game, game.play(root, action), action))
        ply_count = sum(node.simulate(seat) for node in nodes * 3)
        state = root
        while not game.is_over(state):
            action = choice(game.actions(state))
            state = game.play(state, action)
        action = max(nodes, key=lambda node: node.wins).action
        return arena.Decision(action, note=f"{ply_count} {state} {random.random()}")

    def act(turn):
        return search(turn.game, turn.state, turn.player)

    act.compiled = True
"""

EXPECTIMAX_SOURCE = """
    import arena

    class Expectimax:
        compiled = COMPILED

        def __init__(self):
            self.weights, self.last_action = [1, 0.1, 0.7], None

        def act(self, turn):
            self.game, self.seat = turn.game, turn.player
            self.weights[1] += 0.1
            value = self.choose(turn.state, turn.actions)
            action, self.last_action = self.last_action, None
            return arena.Decision(action, value=value)

        def choose(self, state, actions):
            values = [self.search(self.game.play(state, action), 2) for action in actions]
            self.last_action = actions[values.index(max(values))]
            return max(values)

        def search(self, state, depth):
            game = self.game
            if game.player(state) == arena.CHANCE:
                return sum(p * self.search(game.play(state, each), depth) for each, p in game.chances(state))
            if depth == 0 or game.is_over(state):
                return sum(w * f for w, f in zip(self.weights, game.features(state, self.seat)))
            values = [self.search(game.play(state, each), depth - 1) for each in game.actions(state)]
            return max(values) if game.player(state) == self.seat else min(values)
"""

NESTED_SOURCE = """
    import arena

    def act(turn):
        game, seat, state = turn.game, turn.player, turn.state

        def evaluate(child):
            return game.features(child, seat).centre - game.features(state, seat).pairs

        def search(state, depth=2):
            if depth == 0 or game.is_over(state):
                return evaluate(state)
            values = [search(game.play(state, action), depth - 1) for action in game.actions(state)]
            return max(values) if game.player(state) == seat else min(values)

        action = max(turn.actions, key=lambda action: search(game.play(state, action)))
        return arena.Decision(action, value=search(state, depth=1) + evaluate(state))
"""


@pytest.fixture
def textbook_files(repository):
    source = (repository / "examples" / "textbook_alphabeta.py").read_text()
    Path("plain.py").write_text(source)
    Path("fast.py").write_text(source.replace("    def __init__", "    compiled = True\n\n    def __init__"))


def list_decisions(agent, game, states):
    return [agent.decide(game, state, seed) for seed, state in enumerate(states, -2)]


@pytest.mark.usefixtures("textbook_files")
def test_the_textbook_agent_decides_as_interpreted_and_runs_isolated(
    list_interpreted_calls, sample_position, assert_same_rows
):
    game, plain_agent, compiled_agent = (
        arena.make_game("connect4"),
        arena.make_agent("plain.py"),
        arena.make_agent("fast.py"),
    )
    states = [sample_position(game, seed) for seed in range(10)]
    assert list_decisions(compiled_agent, game, states) == list_decisions(plain_agent, game, states)
    assert "search" in list_interpreted_calls(lambda: plain_agent.decide(game, states[0]))
    assert "search" not in list_interpreted_calls(lambda: compiled_agent.decide(game, states[0]))
    interpreted = game.interpreted()
    assert "search" in list_interpreted_calls(lambda: compiled_agent.decide(interpreted, states[0]))

    runs = [
        arena.run("connect4", [f"bot={name}.py:depth=2", "random"], rounds=2, seed=1, workers=1)
        for name in ("plain", "fast")
    ]
    assert_same_rows(*runs)
    assert runs[1].moves["setup_seconds"].max() < 1


def test_mutually_recursive_functions_compile_and_see_a_changed_global(
    list_interpreted_calls, write_file, sample_position
):
    game = arena.make_game("pig")
    plain_agent = arena.make_agent(write_file("plain.py", MUTUAL_RECURSION_SOURCE))
    compiled_agent = arena.make_agent(
        write_file("fast.py", MUTUAL_RECURSION_SOURCE + "    act.compiled = True")
    )
    states = [sample_position(game, seed) for seed in range(5)]
    decisions = list_decisions(plain_agent, game, states)
    assert list_decisions(compiled_agent, game, states) == decisions
    assert "evaluate" not in list_interpreted_calls(lambda: compiled_agent.decide(game, states[0]))
    for agent in (plain_agent, compiled_agent):
        agent.player.__globals__["BONUS"] = 1
    assert (
        list_decisions(compiled_agent, game, states) == list_decisions(plain_agent, game, states) != decisions
    )


def test_an_expectimax_recurses_through_comprehensions_and_sums_as_python_does(
    list_interpreted_calls, write_file, sample_position
):
    game = arena.make_game("pig")
    plain_agent, compiled_agent = (
        arena.make_agent(write_file(f"bot_{each}.py", EXPECTIMAX_SOURCE.replace("COMPILED", str(each))))
        for each in (False, True)
    )
    states = [sample_position(game, seed) for seed in range(10)]
    assert list_decisions(compiled_agent, game, states) == list_decisions(plain_agent, game, states)
    assert "choose" not in list_interpreted_calls(lambda: compiled_agent.decide(game, states[0]))


def test_nested_functions_compile_with_the_variables_that_they_capture(
    list_interpreted_calls, write_file, sample_position
):
    game, source = arena.make_game("connect4"), NESTED_SOURCE + "    act.compiled = True"
    plain_agent = arena.make_agent(write_file("plain.py", NESTED_SOURCE))
    compiled_agent = arena.make_agent(write_file("fast.py", source))
    states = [sample_position(game, seed) for seed in range(6)]
    assert list_decisions(compiled_agent, game, states) == list_decisions(plain_agent, game, states)
    assert list_interpreted_calls(lambda: compiled_agent.decide(game, states[0])).count("evaluate") == 1
    write_file("counter.py", source.replace("depth=2):", "depth=2):\n            nonlocal seat"))
    with pytest.raises(arena.InputError, match=r"counter.py, line 9.*nonlocal"):
        arena.make_agent("counter.py").decide(game, states[0])


def test_a_rollout_shares_the_generator_the_clock_and_numeric_attributes(
    list_interpreted_calls, write_file, sample_position
):
    game = arena.make_game("connect4")
    plain_agent, compiled_agent = (
        arena.make_agent(write_file(f"mcts_{compiled}.py", MCTS_SOURCE.replace("COMPILED", str(compiled))))
        for compiled in (False, True)
    )
    states = [sample_position(game, seed) for seed in range(4)]
    assert list_decisions(compiled_agent, game, states) == list_decisions(plain_agent, game, states)
    assert "run_rollout" not in list_interpreted_calls(lambda: compiled_agent.decide(game, states[0]))
    compiled_agent.player.simulations = 10**9
    assert compiled_agent.decide(game, game.initial(), clock=Clock(0.05)).note == "timeout"


def test_playout_loops_beside_a_tree_compile_and_draw_from_the_random_module(
    list_interpreted_calls, write_file
):
    game, agent = arena.make_game("connect4"), arena.make_agent(write_file("bot.py", INLINE_PLAYOUT_SOURCE))
    decisions = []
    for each in (game, game.interpreted()):
        random.seed(5)
        decisions.append(agent.decide(each, game.initial()))
    assert decisions[0] == decisions[1]
    assert "choice" not in list_interpreted_calls(lambda: agent.decide(game, game.initial()))


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("self.total += 0.5", r"line 11.*total has type int64"),
        ("self.table[depth] = 1", r"(?s)line 11.*The attribute table is \{\}"),
        ("random.gauss(0, 1)", r"(?s)line 11.*call random\.random"),
        ("numpy.random.random()", r"line 11.*pass turn\.rng"),
        ("open('log')", r"(?s)line 11.*Bot\.search\.compiled = False"),
    ],
)
def test_a_search_that_cannot_compile_is_refused_with_its_line(write_file, statement, expected):
    source = f"""
        import numpy, random
        class Bot:
            compiled = True
            def __init__(self):
                self.total, self.table = 0, {{}}
            def act(self, turn):
                return self.search(turn.game, turn.state, 1)
            def search(self, game, state, depth):
                for action in game.actions(state):
                    game.play(state, action)
                    {statement}
                return 0
    """
    game = arena.make_game("connect4")
    with pytest.raises(arena.InputError, match=expected):
        arena.make_agent(write_file("bot.py", source)).decide(game, game.initial())


def test_an_agent_with_nothing_to_compile_is_refused_before_the_run(write_file):
    write_file("bot.py", "def act(turn):\n    return turn.actions[0]\nact.compiled = True")
    with pytest.raises(arena.InputError, match=r"bot.py, line 1.*move the search out"):
        arena.run("tictactoe", ["bot.py", "random"])
