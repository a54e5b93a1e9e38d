import json
import math

import pytest

import arena
from arena.match.replay import RecordedMove, Replay
from arena.report.positions import dump_json
from arena.report.replays import encode_replay


def test_the_last_move_and_the_better_move_are_marked(create_replay):
    replay = create_replay("connect4", [(0, 3, None, None), (1, 0, None, None)])
    data = encode_replay(replay, {1: "3"})
    assert [frame["position"]["lastMove"] for frame in data["frames"]] == [[], [(5, 3)], [(5, 0)]]
    assert data["mistakes"] == [{"ply": 1, "better": "3", "cells": [(4, 3)]}]


def test_a_chance_event_marks_the_cells_that_changed(create_replay):
    data = encode_replay(create_replay("2048", [(arena.CHANCE, 12, None, None)]))
    assert data["frames"][1]["position"]["lastMove"] == [(1, 2)]


def test_values_that_are_not_finite_become_valid_json(create_replay):
    values = [math.inf, math.nan, -math.inf]
    replay = create_replay("tictactoe", [(ply % 2, ply, value, None) for ply, value in enumerate(values)])
    frames = json.loads(dump_json(encode_replay(replay)), parse_constant=pytest.fail)["frames"]
    assert [frame["move"]["value"] for frame in frames[1:]] == [1e6, None, -1e6]


@pytest.mark.parametrize(
    ("value", "expected"),
    [(999_997.0, "win in 3"), (-999_998.0, "loss in 2"), (999_990.25, "value 999,990"), (-2.5, "value -2.5")],
)
def test_a_caption_counts_the_plies_of_a_forced_result(create_replay, value, expected):
    assert f"({expected}" in create_replay("tictactoe", [(0, 4, value, None)]).format_caption(1)


def test_the_view_of_a_seat_omits_what_it_did_not_see(create_replay):
    deals = [(arena.CHANCE, card, None, None) for card in (2, 0)]
    replay = create_replay("kuhn", [*deals, (0, 1, 0.875, "holding a king")])
    for secret in ("K J", "0.875", "holding a king"):
        assert secret in dump_json(encode_replay(replay))
        assert secret not in dump_json(encode_replay(replay, seat=1))
    moves = [frame["move"] for frame in encode_replay(replay, seat=1)["frames"][1:]]
    assert [move["name"] for move in moves] == ["(unseen)", "chance J", "bet"]
    own_frame = encode_replay(replay, seat=0)["frames"][-1]
    assert own_frame["move"]["value"] == 0.875
    assert own_frame["caption"].endswith("[holding a king]")


def test_the_note_of_another_seat_names_that_seat(create_replay):
    replay = create_replay("tictactoe", [(0, 4, None, "centre"), (1, 0, None, None), (0, 8, None, "corner")])
    captions = [frame["caption"] for frame in encode_replay(replay)["frames"][1:]]
    notes = [caption[caption.index("[") :] for caption in captions]
    assert notes == ["[centre]", "[seat 0: centre]", "[corner]"]


class SecretSetup(arena.Game):
    """Seat 0 moves twice, and seat 1 cannot detect the first move."""

    action_count = 2

    def initial(self):
        return ()

    def player(self, state):
        return len(state) // 2

    def actions(self, state):
        return [0, 1]

    def play(self, state, action):
        return (*state, action)

    def is_over(self, state):
        return len(state) == 3

    def reward(self, state, seat):
        return 0

    def mask_state(self, state, seat):
        return () if seat == 1 and len(state) == 1 else state


def test_a_view_that_skips_a_move_keeps_each_value_and_log_with_its_move():
    moves = [RecordedMove(ply, ply // 2, "ab"[ply // 2], 1, None, None, ply / 4, None) for ply in range(3)]
    row = {"game": "secret", "game_id": 0, "error": None, "outcome": "draw", "termination": "finished"}
    replay = Replay(SecretSetup(), 0, [row | {"agent": agent} for agent in "ab"], moves)
    frames = encode_replay(replay, seat=1, logs_by_ply={2: "own output"})["frames"][1:]
    assert [(frame["move"].get("value"), frame["log"]) for frame in frames] == [
        (None, None),
        (0.5, "own output"),
    ]
