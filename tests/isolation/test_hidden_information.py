"""An agent's process receives masked states and histories only."""

import json
import sys
from dataclasses import dataclass
from enum import Enum

import arena
from arena.isolation.state_transfer import StateDecoder, encode_state

SEARCHES_ITS_MEMORY = """
    import gc
    import arena

    def act(turn):
        states = [each for each in gc.get_objects() if type(each) is type(turn.state)] + [turn.state]
        seen_count = sum(state.cards[1 - turn.player] >= 0 for state in states)
        return arena.Decision(turn.actions[-1], note=f"{seen_count} {turn.history}")
"""

ECHOES_ITS_HISTORY = """
    import json, sys

    for line in sys.stdin:
        if (message := json.loads(line))["type"] == "move":
            print(json.dumps({"action": 1, "note": json.dumps(message["history"])}), flush=True)
"""


def test_agent_and_program_never_receive_the_opponents_card(write_file, tmp_path):
    write_file("echo/bot.py", ECHOES_ITS_HISTORY)
    write_file("echo/agent.toml", f"command = {json.dumps([sys.executable, 'bot.py'])}")
    agents = {"searcher": write_file("searcher.py", SEARCHES_ITS_MEMORY), "echo": "echo"}
    results = arena.run("kuhn", agents, rounds=2, out=tmp_path / "run")
    assert set(results.games.termination) == {"finished"}
    for _, moves in results.moves.groupby("game_id"):
        actions = moves.action.tolist()
        for move in moves[moves.seat >= 0].itertuples():
            expected = [
                None if ply == 1 - move.seat else each for ply, each in enumerate(actions[: move.ply])
            ]
            assert move.note == (f"0 {expected}" if move.agent == "searcher" else json.dumps(expected))


def create_coin_game():
    class Side(Enum):
        HEADS, BLANK = 0, 1

    @dataclass(frozen=True)
    class Coin:
        side: Side | None = None

    class CoinGame(arena.Game):
        action_count, seats = 1, 1
        initial = staticmethod(Coin)
        player = reward = staticmethod(lambda *_: 0)
        actions = staticmethod(lambda _: [0])
        play = staticmethod(lambda *_: Coin(Side.HEADS))
        is_over = staticmethod(lambda state: state.side is not None)
        mask_state = staticmethod(lambda state, _: Coin(state.side and Side.BLANK))

    return CoinGame()


def test_decoded_state_has_the_classes_of_the_receivers_game():
    sender, receiver = create_coin_game(), create_coin_game()
    sent, expected = (game.mask_state(game.play(game.initial(), 0), 0) for game in (sender, receiver))
    assert sent != expected
    assert StateDecoder(receiver, 0).decode(encode_state(sent)) == expected
