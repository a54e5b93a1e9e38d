"""Plays one game."""
