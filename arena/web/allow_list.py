"""The built-in games and agents that a request may name, and the values of their options.

Whatever is absent is refused, so an option that takes a file, code or a table size cannot be set.
"""

from collections.abc import Mapping
from typing import NamedTuple

from ..errors import InputError, check_range, make_unknown_name_error, prefix_errors
from ..loading.descriptor import Descriptor
from ..loading.specs import parse_spec


class NumericRange(NamedTuple):
    """Inclusive bounds. The option's own type decides whether a fraction is valid."""

    low: float
    high: float


type OptionLimits = Mapping[str, NumericRange | frozenset[str]]
type AllowList = Mapping[str, OptionLimits]

_BOOLEAN = frozenset({"true", "false"})
_SEED = NumericRange(0, 2**32 - 1)
_SEARCH: OptionLimits = {
    "nodes": NumericRange(1, 10_000_000),
    "time": NumericRange(0.001, 10),
    "ties": frozenset({"random", "first"}),
}
_DEPTH_LIMITED: OptionLimits = {
    **_SEARCH,
    "depth": NumericRange(1, 20),
    "table": _BOOLEAN,
    "ordering": _BOOLEAN,
}
_MONTE_CARLO: OptionLimits = {
    **_SEARCH,
    "simulations": NumericRange(1, 100_000),
    "exploration": NumericRange(0, 10),
}

GAME_ALLOW_LIST: AllowList = {
    "2048": {"max_tile": NumericRange(8, 8192)},
    "chase": {
        "maze": frozenset({"small", "medium", "large", "random"}),
        "move_limit": NumericRange(1, 2000),
        "width": NumericRange(7, 41),
        "height": NumericRange(7, 41),
        "ghosts": NumericRange(0, 4),
        "seed": _SEED,
        "sight": NumericRange(1, 100),
    },
    "checkers": {},
    "chess": {},
    "connect4": {},
    "gomoku": {"size": NumericRange(5, 19)},
    "hex": {"size": NumericRange(2, 19)},
    "kalah": {"pits": NumericRange(1, 6), "seeds": NumericRange(1, 6)},
    "kuhn": {},
    "leduc": {},
    "liars_dice": {"dice": NumericRange(1, 2), "sides": NumericRange(2, 6)},
    "nim": {"heap": NumericRange(1, 100)},
    "othello": {},
    "pig": {"target": NumericRange(1, 200), "seats": NumericRange(2, 4)},
    "prisoners_dilemma": {"iterations": NumericRange(1, 200)},
    "pursuit": {
        "map": frozenset({"open", "pillars", "walls"}),
        "move_limit": NumericRange(1, 200),
        "seed": _SEED,
    },
    "rps": {"throws": NumericRange(1, 200)},
    "tictactoe": {},
}
AGENT_ALLOW_LIST: AllowList = {
    "alphabeta": {**_DEPTH_LIMITED, "level": NumericRange(1, 10)},
    "cfr": {"iterations": NumericRange(1, 1000)},
    "characters": {},
    "expectimax": _DEPTH_LIMITED,
    "ismcts": _MONTE_CARLO,
    "maxn": _DEPTH_LIMITED,
    "mcts": _MONTE_CARLO,
    "minimax": _DEPTH_LIMITED,
    "random": {},
    "solver": _SEARCH,
}


def describe_allowed_spec(text: str, kind: str, allow_list: AllowList) -> Descriptor:
    """Describe the spec `text` with an empty snapshot, so that no file can replace a built-in name.

    Raises:
        InputError: The name, an option or its value is not in `allow_list`.
    """
    # `parse_spec` looks up a text with this suffix on disk, which would disclose whether the file exists.
    if text.lower().endswith(".py"):
        raise InputError(f"a request cannot name a file; pass it to `arena serve --{kind}`")
    spec = parse_spec(text)
    if spec.member or spec.target not in allow_list:
        raise make_unknown_name_error(kind, text if spec.member else spec.target, allow_list)
    with prefix_errors(spec.target):
        for name, value in spec.parse_options().items():
            _validate_option(name, value, allow_list[spec.target])
    return Descriptor(name=text.strip(), target=spec.target, options=spec.options)


def _validate_option(name: str, value: str, limits: OptionLimits) -> None:
    if name not in limits:
        raise InputError(
            f"a request cannot set the option {name!r}; it can set {', '.join(limits) or 'none'}"
        )
    limit = limits[name]
    if isinstance(limit, NumericRange):
        try:
            number = int(value) if value.isdecimal() else float(value)
        except ValueError:
            raise InputError(f"{name} must be a number, not {value!r}") from None
        check_range(name, number, *limit)
    elif value not in limit:
        raise make_unknown_name_error(f"value of {name}", value, limit)
