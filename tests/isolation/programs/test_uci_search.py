"""The limits that an engine is sent, and the statistics that are read from it."""

import math

import pytest

from arena.core.agent import Clock
from arena.isolation.programs.uci_search import format_go_command, parse_statistics, parse_variation
from arena.loading.engines import EngineSettings


@pytest.mark.parametrize(
    ("limits", "clock", "expected"),
    [
        ({}, Clock(), "go movetime 1000"),
        ({}, Clock(10), "go movetime 1000"),
        ({}, Clock(0.2), "go movetime 140"),
        ({}, Clock(0.001), "go movetime 1"),
        ({"nodes": 5, "depth": 3}, Clock(), "go nodes 5 depth 3"),
        ({"depth": 3}, Clock(10), "go depth 3 movetime 7490"),
        ({"time": 2.5}, Clock(10), "go movetime 2500"),
        ({"time": 2.5}, Clock(10, 20), "go movetime 1000"),
        ({}, Clock(10, 60, 0.5), "go wtime 56980 btime 56980 winc 500 binc 500"),
        ({"nodes": 9}, Clock(10, 0.01), "go nodes 9 wtime 1 btime 1"),
    ],
)
def test_go_command_leaves_a_margin(limits, clock, expected):
    assert format_go_command(EngineSettings(**limits), clock).decode() == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("depth 5 seldepth 9 multipv 1 score cp -31 nodes 70 pv e2e4", (70, 5, -31)),
        ("score mate 1", (10, 4, 999_999)),
        ("score mate 3", (10, 4, 999_995)),
        ("score mate -2", (10, 4, -999_996)),
        ("depth 5 score cp 90 lowerbound nodes 70", (70, 4, 20)),
        ("depth 5 score upperbound cp 90", (10, 4, 20)),
        ("multipv 12 depth 5 score cp 90", (10, 4, 20)),
        ("depth 5 currmove e2e4 currmovenumber 1", (10, 4, 20)),
        ("nodes 11 string depth 9 score cp 1 nodes 99", (11, 4, 20)),
        (f"nodes {10**30} depth x score cp {10**30}", (10, 4, 20)),
    ],
)
def test_statistics_follow_the_exact_score_of_the_best_line(line, expected):
    assert parse_statistics(f"info depth 4 score cp 20 nodes 10\ninfo {line}\n".encode()) == expected


def test_depth_is_read_from_an_engine_that_sends_no_score():
    nodes, depth, value = parse_statistics(b"info depth 3\ninfo depth 4\n")
    assert (nodes, depth) == (-1, 4)
    assert math.isnan(value)


@pytest.mark.parametrize("line_break", [b"\n", b"\r\n", b"\r"])
def test_the_variation_is_the_latest_of_the_best_move(line_break):
    lines = [
        b"info pv e2e4 c7c5",
        b"info multipv 1 pv e2e4 e7e5 g1f3",
        b"info multipv 2 pv d2d4",
        b"bestmove",
    ]
    assert parse_variation(line_break.join(lines), b"e2e4") == [b"e2e4", b"e7e5", b"g1f3"]
    assert parse_variation(line_break.join(lines), b"c2c4") == []
