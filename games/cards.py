"""What the poker games share. A card is an index into the deck, or one of two negative placeholders."""

from arena.core.primitives import replaced
from arena.core.rng import get_random_bits, to_bounded_int

UNDEALT, HIDDEN = -1, -2


def hide_card(cards: tuple[int, ...], index: int) -> tuple[int, ...]:
    """Replace ``cards[index]`` with `HIDDEN`, if it has been dealt."""
    return cards if cards[index] == UNDEALT else replaced(cards, index, HIDDEN)


def sample_hidden_card(cards: tuple[int, ...], index: int, deck_size: int, seed: int) -> tuple[int, ...]:
    """Replace ``cards[index]``, if it is `HIDDEN`, with a uniformly random card that is not in `cards`."""
    card, attempt = cards[index], 0
    while cards[index] == HIDDEN and card in cards:
        card, attempt = to_bounded_int(get_random_bits(seed, attempt), deck_size), attempt + 1
    return replaced(cards, index, card)


def format_card(card: int, names: tuple[str, ...]) -> str:
    return {UNDEALT: "-", HIDDEN: "?"}.get(card) or names[card]
