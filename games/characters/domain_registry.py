"""Finds the domain of a game, or the domain that a machine was written for."""

from collections.abc import Callable, Iterable, Iterator
from pkgutil import resolve_name
from typing import cast

from arena.errors import InputError, make_unknown_name_error

from .domain import GameDomain

DOMAIN_REFERENCES = {
    "chase": "arena.games.chase.characters.domain:DOMAIN",
    "pursuit": "arena.games.pursuit.characters.domain:DOMAIN",
}
"""The ``module:name`` of each game's domain, which is imported on first use."""


def load_domain(game_name: str) -> GameDomain:
    """Return the domain of the game `game_name`, or raise `InputError` if it has none."""
    if game_name not in DOMAIN_REFERENCES:
        raise make_unknown_name_error("game with characters", game_name, DOMAIN_REFERENCES)
    return cast(GameDomain, resolve_name(DOMAIN_REFERENCES[game_name]))


def iterate_domains() -> Iterator[GameDomain]:
    """Yield every domain, importing each only when it is reached."""
    return map(load_domain, DOMAIN_REFERENCES)


def find_domain(game: object) -> GameDomain:
    """Return the domain of the game object `game`, or raise `InputError` if it has none."""
    for domain in iterate_domains():
        if isinstance(game, domain.game_class):
            return domain
    raise InputError(f"characters play only {' and '.join(DOMAIN_REFERENCES)}")


def validate_for_game(find_errors: Callable[[GameDomain], Iterable[str]], game_name: str | None) -> None:
    """Check a machine or a tree against a game's senses and behaviours.

    Args:
        find_errors: Returns a message for each part that is invalid in a domain.
        game_name: The game; None for the game in which there are fewest errors.

    Raises:
        InputError: There is an error in that game. The message names any game in which there is none.
    """
    if game_name is not None and not any(find_errors(load_domain(game_name))):
        return
    errors = {}
    for domain in iterate_domains():
        errors[domain.name] = list(find_errors(domain))
        if errors[domain.name]:
            continue
        if game_name is None:
            return
        raise InputError(
            f"it is valid for {domain.name} (options {', '.join(domain.roles)}), not for {game_name}: "
            f"{next(iter(find_errors(load_domain(game_name))))}"
        )
    raise InputError(min(errors.values(), key=len)[0] if game_name is None else errors[game_name][0])
