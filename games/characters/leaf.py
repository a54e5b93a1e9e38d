"""What a character does in a state of a machine, or at the end of a branch of a tree."""

import re
from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from numbers import Integral, Real
from typing import cast

from arena.errors import make_unknown_name_error

from .domain import Behaviour, Blend, GameDomain, Waypoints

MAX_WEIGHT = 1_000_000
_TERM_PATTERN = re.compile(r"(?:(?P<weight>-?(?:\d+\.?\d*|\.\d+))\s*(?:\*\s*)?)?(?P<name>[a-z_]+)")

type Weights = Mapping[str, float] | Mapping[Behaviour, float] | Blend
type BehaviourSpec = str | Behaviour | Weights | Sequence[str | Behaviour | Weights]


@dataclass(frozen=True)
class Leaf:
    """A node of a `Tree` that runs a behaviour.

    Args:
        behaviour: A behaviour's name, a function of the view, or a dict of weights by behaviour, which
            blends them. Of a sequence of these, ghost i uses item i modulo the length.
        route: The ``(x, y)`` waypoints of a behaviour that follows a route.
    """

    behaviour: BehaviourSpec
    route: Waypoints = ()

    @property
    def blends(self) -> list[Blend]:
        """The blend of each character. A single behaviour has weight 1."""
        spec = self.behaviour
        items = spec if isinstance(spec, Sequence) and not isinstance(spec, str) else [spec]
        return [dict(item.items()) if isinstance(item, Mapping) else {item: 1} for item in items]

    @property
    def behaviours(self) -> list[str | Behaviour]:
        """The behaviours of all the blends."""
        return [behaviour for blend in self.blends for behaviour in blend]

    @property
    def leaves(self) -> list[Leaf]:
        """This leaf alone, as for a `Tree` of one node."""
        return [self]

    @property
    def runs_user_code(self) -> bool:
        """Whether a behaviour is a function."""
        return any(map(callable, self.behaviours))

    def find_errors(self, domain: GameDomain) -> Iterator[str]:
        """Yield a message for each behaviour, weight or route that is invalid in `domain`."""
        if not self.blends or not all(self.blends):
            yield "a list of behaviours is empty"
        for behaviour in self.behaviours:
            if not callable(behaviour) and behaviour not in domain.behaviours:
                yield str(make_unknown_name_error("behaviour", str(behaviour), domain.behaviours))
        for blend in self.blends:
            yield from find_weight_errors(blend)
            if len(blend) > 1 and not domain.is_continuous:
                yield f"behaviours cannot be blended in {domain.name}; use a tree with a random node"
        follows_route = any(name in self.behaviours for name in domain.route_behaviours)
        if self.route and not (follows_route or self.runs_user_code):
            yield f"only the {' or '.join(domain.route_behaviours)} behaviour follows a route"
        coordinate_type, noun = (Real, "numbers") if domain.is_continuous else (Integral, "integers")
        for point in self.route:
            if not isinstance(point, Sized):
                yield f"a route must be a list of (x, y) points, not {self.route!r}"
            elif len(point) != 2 or not all(isinstance(value, coordinate_type) for value in point):
                yield f"a point of a route must be two {noun}, not {list(point)}"

    def format_label(self) -> str:
        """Return the behaviours as text, such as ``chase, intercept`` or ``1 seek + 2 avoid``."""
        return ", ".join(
            " + ".join(
                f"{weight:g} {get_name(behaviour)}" if len(blend) > 1 else get_name(behaviour)
                for behaviour, weight in blend.items()
            )
            for blend in self.blends
        )


def parse_blend(text: str) -> Blend | None:
    """Return the weights in text such as ``2*pursue+avoid``, or None if it is not a sum of several terms."""
    terms = [_TERM_PATTERN.fullmatch(term.strip()) for term in text.lower().split("+")]
    if len(terms) == 1 or not all(terms):
        return None
    blend: dict[str | Behaviour, float] = {}
    for term in filter(None, terms):
        blend[term["name"]] = blend.get(term["name"], 0) + float(term["weight"] or 1)
    return blend


def find_weight_errors(weights: Weights) -> Iterator[str]:
    """Yield a message for each value of `weights` that is not a positive number up to `MAX_WEIGHT`."""
    for key, weight in weights.items():
        if not isinstance(weight, Real) or not 0 < cast(float, weight) <= MAX_WEIGHT:
            yield f"the weight of {get_name(key)!r} must be in (0, {MAX_WEIGHT}], not {weight!r}"


def get_name(part: object) -> str:
    """Return the name of a function, or `part` as text."""
    return str(getattr(part, "__name__", part))
