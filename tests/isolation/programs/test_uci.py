"""Real engines, and scripted ones that follow or break the protocol."""

import sys
from contextlib import closing
from pathlib import Path

import pytest

import arena
from arena.core.agent import Clock
from arena.errors import InputError
from arena.isolation.pool import AgentProcessPool
from arena.loading.descriptor import create_descriptor
from arena.loading.registry import AGENTS, GAMES
from arena.match.forfeits import ForfeitError
from arena.match.player import GameSetup
from arena.tournament.config import make_config

ENGINE = r"""
    import os, sys, time
    def send(text):
        os.write(1, text.encode())
    for line in sys.stdin:
        print(line, end="", file=sys.stderr)
        if line == "uci\n":
            send("A banner\r\n\r\noption name Move  Overhead type spin default 1 min 0 max 9\r\n uciok \r\n")
            send("copyprotection checking\ncopyprotection ok\nregistration error\n")
        elif line == "isready\n":
            send("readyok\r")
        elif line.startswith("go"):
            exec(open(sys.argv[1]).read())
"""
CLOCK = Clock(5)


@pytest.fixture(scope="module")
def script_path(tmp_path_factory):
    """A file with the statement that the scripted engine executes for ``go``."""
    return tmp_path_factory.mktemp("engine") / "answer.txt"


@pytest.fixture(scope="module")
def player(script_path):
    engine_path = script_path.with_name("engine.py")
    engine_path.write_text(ENGINE.replace("\n    ", "\n"))
    spec = f"uci:command={sys.executable} -S {engine_path} {script_path},depth=2,option.move overhead=3"
    settings = make_config({"allow_read": [str(script_path.parent)]}).isolation_settings
    with closing(AgentProcessPool([create_descriptor("chess", GAMES)], settings)) as pool:
        yield pool.get_player(create_descriptor(spec, AGENTS))


@pytest.fixture(scope="module")
def game():
    return arena.make_game("chess")


@pytest.fixture
def request_move(player, game, script_path):
    def request(answer, clock=CLOCK, history=(), start_position=None):
        script_path.write_text(answer)
        player.start_game(GameSetup(game, 0, 0, 0, 0, start_position=start_position))
        move = player.request_move(game.initial(), history, 0, clock).move
        player.end_game(0.0)
        return move

    return request


def test_an_engine_is_initialised_once_and_reset_for_each_game(request_move, player, game):
    answer = (
        r"send('info\tdepth  2 score cp 7 new 1 nodes 5\r\ninfo string bestmove a2a3\n'"
        r" + 'unknown  bestmove\te2e4 ponder e7e5\r\n')"
    )
    player.close()
    player.take_output()
    move = request_move(answer)
    assert (game.action_name(move.action), move.nodes, move.depth, move.value) == ("e2e4", 5, 2, 7)
    fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
    request_move(answer, history=[move.action], start_position=fen)
    commands = player.take_output().decode().splitlines()
    commands.remove("register later")
    assert commands == [
        *("uci", "setoption name Move Overhead value 3", "isready"),
        *("ucinewgame", "isready", "position startpos", "go depth 2 movetime 3740"),
        *("ucinewgame", "isready", f"position fen {fen} moves e2e4", "go depth 2 movetime 3740"),
    ]


def test_an_engine_that_ignores_its_limits_receives_stop(request_move, game):
    answer = r"assert next(sys.stdin) == 'stop\n'; send('bestmove g1f3\n')"
    assert game.action_name(request_move(answer, Clock(0.2)).action) == "g1f3"


@pytest.mark.parametrize(
    ("answer", "seconds", "termination", "message"),
    [
        (r"send('bestmove 0000\n')", 5, "illegal", "'0000', which is not a move"),
        (r"send('bestmove (none)\n')", 5, "illegal", "none"),
        (r"send('bestmove\n')", 5, "illegal", "not a move"),
        (r"send('info string no network\n'); os._exit(3)", 5, "crash", "no network"),
        ("time.sleep(60)", 0.01, "timeout", "did not send bestmove"),
        (r"while True: send('x' * 9999 + '\n')", 5, "illegal", "bytes without bestmove"),
        ("while True: send('x' * 9999)", 5, "illegal", "without a line break"),
    ],
)
def test_a_fault_forfeits_only_its_game(request_move, game, answer, seconds, termination, message):
    with pytest.raises(ForfeitError) as caught:
        request_move(answer, Clock(seconds))
    assert caught.value.termination == termination
    assert message in caught.value.details
    assert game.action_name(request_move(r"send('bestmove d2d4\n')").action) == "d2d4"


def test_an_engine_whose_copy_protection_fails_is_refused(write_file):
    write_file("engine.py", ENGINE.replace("copyprotection ok", "copyprotection error"))
    with pytest.raises(InputError, match="copy protection"):
        arena.run("chess", [f"uci:command={sys.executable} -S engine.py", "random"])


def test_another_game_is_refused():
    with pytest.raises(InputError, match="plays only chess, not tictactoe"):
        arena.run("tictactoe", ["uci:command=stockfish", "random"])


@pytest.mark.skipif(
    not all(Path("/usr/games", name).exists() for name in ("stockfish", "glaurung")),
    reason="needs Debian's stockfish and glaurung",
)
def test_real_engines_play_each_other():
    agents = {
        "stockfish": "uci:command=stockfish,nodes=3000,option.hash=1",
        "glaurung": "uci:command=/usr/games/glaurung,depth=2,option.Threads=1,option.OwnBook=false",
    }
    results = arena.run("chess", agents, rounds=1, seed=0, workers=1)
    assert set(results.games["termination"]) == {"finished"}
    assert set(results.games.query("agent == 'stockfish'")["outcome"]) == {"win"}
    moves = results.moves.query("agent == 'stockfish'")
    assert moves["nodes"].between(1, 6000).all()
    assert list(moves.groupby("game_id")["value"].last()) == [999_999, 999_999]
    assert results.moves.query("agent == 'glaurung'")["depth"].max() == 2
