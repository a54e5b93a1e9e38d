"""Agents in any language: one player, and a codec for each protocol."""
