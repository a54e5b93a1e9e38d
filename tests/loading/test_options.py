from typing import Literal

import pytest

import arena
from arena.loading.importer import load_function
from arena.loading.options import call_with_options, get_options


def test_options_are_converted_by_their_annotations():
    agent = arena.make_agent("alphabeta: depth=4, time=.5, table=False, weights.food=2,")
    assert (agent.depth, agent.time, agent.table, agent.weights) == (4, 0.5, False, {"food": 2.0})


def test_literal_option_is_converted_to_the_matching_choice():
    def get_size(size: Literal[9, 13] = 9):
        return size

    assert call_with_options(get_size, {"size": "13"}) == call_with_options(get_size, {"size": 13}) == 13
    with pytest.raises(arena.InputError, match="the choices are 13, 9"):
        call_with_options(get_size, {"size": "7"})


TYPED_AGENT_SOURCE = """
    from typing import TYPE_CHECKING, Annotated, Optional
    if TYPE_CHECKING:
        from decimal import Decimal

    type Share = Annotated[float, "of the moves"]

    class Typed:
        def __init__(self, share: Share | None = None, tries: Optional[int] = None, fee: Decimal = 0):
            self.arguments = share, tries, fee
"""


def test_options_resolve_aliases_and_tolerate_type_checking_imports(write_file):
    agent_class = load_function(write_file("typed.py", TYPED_AGENT_SOURCE), "Typed")
    assert (
        repr(call_with_options(agent_class, {"share": "1", "tries": "2", "fee": "3"}).arguments)
        == "(1.0, 2, 3)"
    )
    assert get_options(agent_class)["share"].help == "of the moves"
