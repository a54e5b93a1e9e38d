"""Adapters for OpenSpiel: its games for Arena's agents, and its bots for Arena's games."""

from .bot_adapter import OpenSpielBot
from .game_adapter import OpenSpiel

__all__ = ["OpenSpiel", "OpenSpielBot"]
