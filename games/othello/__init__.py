"""Othello. An action is a square, ``8 * row + column`` with a1 as 0, or 64 to pass. Black (X) is seat 0."""

from .rules import Othello

__all__ = ["Othello"]
