"""Chess. White is seat 0, and an action is the index of a move in a fixed list of 1,968 UCI moves."""

from .rules import Chess

__all__ = ["Chess"]
