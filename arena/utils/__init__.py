"""Helpers with no knowledge of games."""
