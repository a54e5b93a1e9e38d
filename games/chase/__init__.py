"""The chase: a runner collects food in a maze while ghosts pursue it."""

from .rules import Chase

__all__ = ["Chase"]
