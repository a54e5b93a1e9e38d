import pytest

import arena
from arena.core.capabilities import validate_memory_limit


@pytest.mark.parametrize(
    ("agent_spec", "option", "megabytes"),
    [
        ("alphabeta:table_size=33554432", "table_size", 1024),
        ("minimax:table=true,table_size=33554433", "table_size", 1025),
        ("expectimax:table=true,table_size=33554432", "table_size", 1024),
        ("solver:table_size=100000000", "table_size", 1024),
        ("mcts:time=1,tree_size=33554432", "tree_size", 1024),
        ("mcts:simulations=16777216,tree_size=33554432", "tree_size", 512),
    ],
)
def test_table_above_the_memory_limit_is_rejected(agent_spec, option, megabytes):
    agent = arena.make_agent(agent_spec)
    validate_memory_limit(agent, megabytes)
    with pytest.raises(arena.InputError, match=rf"{option}=\d+ needs {megabytes} MB.*--memory-limit"):
        validate_memory_limit(agent, megabytes - 1)


@pytest.mark.parametrize(
    "agent_spec",
    [
        *("alphabeta", "expectimax", "maxn", "mcts", "mcts:time=1", "minimax", "random", "solver"),
        "alphabeta:table=false,table_size=1000000000",
        "mcts:tree_size=1000000000",
    ],
)
def test_defaults_and_unallocated_sizes_are_accepted(agent_spec):
    assert validate_memory_limit(arena.make_agent(agent_spec), 300) is None
