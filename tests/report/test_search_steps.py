import math
from itertools import pairwise

import pytest

import arena
from arena.core.notation import format_action, play_move_sequence
from arena.core.rules import CHANCE
from arena.errors import InputError
from arena.report.search_steps import generate_steps
from arena.report.search_tree_layout import lay_out_tree

POSITIONS = [
    ("tictactoe", "4,0,8", 4),
    ("tictactoe", "0,4,1,2,6", 9),
    ("connect4", "3,3,2", 3),
    ("kalah:pits=3,seeds=2", "", 4),
    ("pig:target=8", "", 3),
    ("pig:target=8,seats=3", "", 3),
]
search_parameters = pytest.mark.parametrize(
    ("algorithm", "game_spec", "moves", "depth"),
    [(algorithm, *position) for algorithm in ("alphabeta", "minimax") for position in POSITIONS],
)


def trace_search(algorithm, game_spec, moves, depth):
    game = arena.make_game(game_spec).interpreted()
    state = play_move_sequence(game, moves)
    root = lay_out_tree(arena.make_agent(algorithm, depth=depth).trace_search_tree(game, state))
    return game, state, list(root.iterate_subtree()), list(generate_steps(root))


def list_reference_events(game, root_state, max_depth, leaf_values, is_pruning):
    """Run the textbook recursion. An event is a step's kind, its state, and the numbers of its label."""
    events = []

    def search(state, depth, alpha, beta):
        def record(kind, value):
            events.append((kind, state, [value, alpha, beta] if is_pruning else [value]))

        if game.is_over(state) or (depth == 0 and game.player(state) != CHANCE):
            events.append(("evaluate", state, [value := next(leaf_values)]))
            return value
        initial_window = alpha, beta
        if game.player(state) == CHANCE:
            record("enter", value := 0)
            for outcome, probability in game.chances(state):
                value += probability * search(game.play(state, outcome), depth, -math.inf, math.inf)
                record("update", value)
        else:
            is_max = game.player(state) == game.player(root_state)
            record("enter", value := -math.inf if is_max else math.inf)
            for action in game.actions(state):
                child_value = search(game.play(state, action), depth - 1, alpha, beta)
                if is_max:
                    value, alpha = max(value, child_value), max(alpha, child_value)
                else:
                    value, beta = min(value, child_value), min(beta, child_value)
                record("update", value)
                if is_pruning and alpha >= beta:
                    record("cutoff", value)
                    break
        alpha, beta = initial_window
        record("return", value)
        return value

    search(root_state, max_depth, -math.inf, math.inf)
    return events


@search_parameters
def test_steps_match_reference_recursion(algorithm, game_spec, moves, depth):
    game, state, boxes, steps = trace_search(algorithm, game_spec, moves, depth)
    leaf_values = (box.node.value for box in boxes if box.node.kind == "leaf")
    events = list_reference_events(game, state, depth, leaf_values, algorithm == "alphabeta")
    for step, (kind, expected_state, expected_numbers) in zip(steps, events, strict=True):
        assert (step.kind, boxes[step.box_index].node.state) == (kind, expected_state)
        numbers = [float(line.split()[-1].replace("∞", "inf")) for line in step.label]
        assert numbers == pytest.approx(expected_numbers)


@search_parameters
def test_steps_match_the_counters_of_the_agent(algorithm, game_spec, moves, depth):
    game, state, _, steps = trace_search(algorithm, game_spec, moves, depth)
    agent = arena.make_agent(algorithm, depth=depth, table=False, ordering=False, ties="first")
    decision, kinds = agent.decide(game, state), [step.kind for step in steps]
    assert kinds.count("enter") + kinds.count("evaluate") == decision.nodes
    assert kinds.count("cutoff") == decision.cutoffs
    best_move = format_action(game, state, decision.action)
    assert steps[-1].explanation.endswith(f"the best move is {best_move}, with value {decision.value:.7g}.")


@search_parameters
def test_boxes_do_not_overlap_and_fit_every_label(algorithm, game_spec, moves, depth):
    _, _, boxes, steps = trace_search(algorithm, game_spec, moves, depth)
    for left, right in pairwise(sorted(boxes, key=lambda box: (box.y, box.index))):
        assert left.y < right.y or left.x + left.width / 2 < right.x - right.width / 2
    for step in steps:
        assert 7.2 * max(map(len, step.label)) < boxes[step.box_index].width
        assert len(step.label) == len(boxes[step.box_index].label)


def test_extra_turn_is_explained():
    _, _, _, steps = trace_search("minimax", "kalah", "", 2)
    assert sum("max moves again" in step.explanation for step in steps) == 1


def test_cutoffs_reveal_every_pruned_box():
    _, _, boxes, steps = trace_search("alphabeta", "tictactoe", "4,0,8", 4)
    pruned_indices = [box.index for box in boxes if box.node.kind == "pruned"]
    assert [step.pruned_index for step in steps if step.pruned_index] == pruned_indices != []


@pytest.mark.parametrize("algorithm", ["alphabeta", "minimax"])
def test_max_nodes_is_inclusive(algorithm):
    game, agent = arena.make_game("tictactoe"), arena.make_agent(algorithm, depth=1)
    assert len(agent.trace_search_tree(game, game.initial(), max_nodes=10).children) == 9
    with pytest.raises(InputError, match="more than 9 nodes"):
        agent.trace_search_tree(game, game.initial(), max_nodes=9)
