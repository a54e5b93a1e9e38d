"""Child processes, with no knowledge of games."""
