"""Connect Four. An action is a column, 0 to 6; X is seat 0."""

from .rules import Connect4

__all__ = ["Connect4"]
