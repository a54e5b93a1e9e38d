"""Plays a schedule in batches."""
