"""Game states as images."""
