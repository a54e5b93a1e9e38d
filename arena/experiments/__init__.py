"""Sequential tests and search ablations."""
