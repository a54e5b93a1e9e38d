"""Keeps a run going while its submissions change. Its pairings come from `scheduling.ladder`."""
