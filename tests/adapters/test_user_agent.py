import pytest

import arena

FIRST_ACTION_AGENT = "def act(turn):\n    return turn.actions[0]\n"


def test_nodes_are_counted_reported_or_unknown(write_file):
    write_file("blind.py", FIRST_ACTION_AGENT)
    write_file(
        "own.py",
        "import arena\ndef act(turn):\n    return arena.Decision(turn.actions[0], nodes=42, depth=2)",
    )
    write_file(
        "borrows.py",
        """
        import arena
        search = arena.make_agent("minimax:depth=2")
        def act(turn):
            return search.decide(turn.game, turn.state, turn.seed).action
        """,
    )
    moves = arena.run("tictactoe", ["blind.py", "own.py", "borrows.py"], rounds=1, seed=0).moves
    nodes = moves.query("ply == 0").groupby("agent")["nodes"].first()
    assert nodes.fillna(-1).to_dict() == {"blind": -1, "own": 42, "borrows": 1 + 9 + 72}


@pytest.mark.parametrize("in_process", [False, True])
def test_history_replays_to_the_state_and_close_follows_each_game(write_file, capfd, in_process):
    source = """
        import functools
        class Agent:
            moves = 0
            def act(self, turn):
                assert functools.reduce(turn.game.play, turn.history, turn.game.initial()) == turn.state
                turn.history.clear()
                self.moves += 1
                return turn.actions[turn.seed % len(turn.actions)]
            def close(self):
                print("closed after", self.moves)
                raise RuntimeError("too late to matter")
    """
    results = arena.run(
        "pig:target=20",
        [write_file("bot.py", source), "random"],
        rounds=2,
        seed=0,
        opening=1,
        in_process=in_process,
    )
    output = capfd.readouterr().out if in_process else (results.directory / "logs/bot.log").read_text()
    assert results.forfeits().empty
    move_counts = [int(line.split()[-1]) for line in output.splitlines() if line.startswith("closed")]
    assert move_counts == results.games.query("agent == 'bot'")["decisions"].tolist()


def test_history_is_refused_rather_than_wrong_in_a_direct_call():
    game, agent = arena.make_game("tictactoe"), arena.make_agent(lambda turn: len(turn.history))
    assert agent.decide(game, game.initial()).action == 0
    with pytest.raises(arena.InputError, match="set_history"):
        agent.decide(game, game.play(game.initial(), 4))
    agent.set_history([4])
    assert agent.decide(game, game.play(game.initial(), 4)).action == 1


def test_a_reported_count_is_kept_beside_arenas_own_and_built_in_searches_are_marked(write_file):
    write_file(
        "reports.py",
        """
        import arena
        def act(turn):
            turn.game.play(turn.state, turn.actions[0])
            return arena.Decision(turn.actions[0], nodes=42)
        """,
    )
    write_file(
        "uses_own_game.py",
        """
        import arena
        def act(turn):
            return arena.make_agent("minimax:depth=1").decide(arena.make_game("tictactoe"), turn.state).action
        """,
    )
    moves = (
        arena.run("tictactoe", ["reports.py", "uses_own_game.py"], rounds=1)
        .moves.query("ply == 0")
        .set_index("agent")
    )
    columns = moves[["nodes", "counted_nodes", "used_builtin_search"]].fillna(
        {"nodes": -1, "counted_nodes": -1}
    )
    assert columns.to_numpy().tolist() == [[42, 2, False], [-1, -1, True]]


def test_users_code_never_receives_a_negative_seed():
    class Subclass(arena.Agent):
        def decide(self, game, state, seed=0, clock=None):
            return arena.Decision(0, note=str(seed))

    game = arena.make_game("tictactoe")
    for source in (Subclass, lambda turn: arena.Decision(0, note=str(turn.seed))):
        assert arena.make_agent(source).decide(game, game.initial(), seed=-1).note == str(2**64 - 1)
