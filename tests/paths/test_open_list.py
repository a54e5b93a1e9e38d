import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.paths.open_list import OpenList

INCREMENTS = st.sampled_from([0, 1e-4, 0.5, 1, 2.999, 3, 50, math.inf]) | st.floats(1e-3, 4)


@given(st.lists(st.lists(INCREMENTS, max_size=4), max_size=80), st.sampled_from([0.0, 3.0]))
def test_every_node_is_popped_once_in_order_of_priority(expansions, priority_range):
    open_list, priorities = OpenList(400, priority_range), {0: 0.0}
    open_list.reset(0)
    node_count = 1
    while priorities:
        minimum = min(priorities.values())
        assert not open_list.is_empty()
        assert priorities.pop(open_list.pop()) == pytest.approx(minimum, rel=1e-10)
        for increment in expansions.pop() if expansions else []:
            priorities[node_count] = minimum + increment
            open_list.push(node_count, minimum + increment)
            node_count += 1
    assert open_list.is_empty()


def test_reset_discards_the_nodes_of_the_previous_search():
    open_list = OpenList(8, 3.0)
    open_list.push(1, 1.0)
    open_list.pop()
    for node, priority in enumerate([1.0, 2.0, 9.0]):
        open_list.push(node, priority)
    open_list.reset(7)
    assert open_list.pop() == 7
    assert open_list.is_empty()
