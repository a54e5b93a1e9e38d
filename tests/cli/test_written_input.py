from typing import Literal

import pytest

import arena
from arena.core.notation import play_move_sequence
from arena.loading.options import call_with_options
from arena.loading.specs import Spec, parse_spec
from arena.paths import Graph, count_shortest_paths


@pytest.mark.parametrize(
    ("spec", "text", "one_based", "expected"),
    [
        ("othello", "D3c3E6d2d1e1b2c1a3", False, "d3 c3 e6 d2 d1 e1 b2 c1 pass a3"),
        ("connect4", "6147", False, "5,0,3,6"),
        ("connect4", "6140", False, "6,1,4,0"),
        ("connect4", "6146", True, "5,0,3,5"),
        ("tictactoe", "5,9", True, "48"),
    ],
)
def test_a_transcript_equals_its_explicit_moves(spec, text, one_based, expected):
    game = arena.make_game(spec)
    assert play_move_sequence(game, text, one_based) == play_move_sequence(game, expected)


@pytest.mark.parametrize("moves", ["6146", "607"])
def test_ambiguous_connect4_digits_are_refused(run_cli, moves):
    assert "add --one-based" in run_cli("tree", "connect4", "--moves", moves).stderr


def test_one_based_errors_list_one_based_choices(run_cli):
    result = run_cli("solve", "connect4", "--moves", "18", "--one-based")
    assert "move 2: 8 is not legal here; the choices are 1, 2, 3, 4, 5, 6, 7" in result.stderr


def test_a_level_takes_a_label():
    assert parse_spec("easy=level=3") == Spec("alphabeta", options="level=3", label="easy")


def test_a_literal_option_converts_to_its_int():
    def get_size(size: Literal[9, 13, 19] = 9):
        return size

    assert call_with_options(get_size, {"size": "13"}) == 13


def test_an_undirected_edge_listed_in_both_directions_counts_once():
    graph = Graph([("a", "b", 1), ("b", "a", 1), ("b", "c", 1)], directed=False)
    assert count_shortest_paths(graph, "a", "c") == count_shortest_paths(graph, "c", "a") == 1


@pytest.mark.parametrize(("length", "exit_code"), [("2.83", 0), ("2.82", 1), ("2.83000000", 1)])
def test_scenarios_use_the_named_map_and_the_precision_of_the_file(run_cli, tmp_path, length, exit_code):
    (tmp_path / "open.map").write_text("type octile\nheight 3\nwidth 3\nmap\n...\n...\n...\n")
    (tmp_path / "queries.scen").write_text(f"version 1.0\n0 maps/open.map 3 3 0 0 2 2 {length}\n")
    assert run_cli("path", str(tmp_path / "queries.scen"), "-m", "astar").exit_code == exit_code
