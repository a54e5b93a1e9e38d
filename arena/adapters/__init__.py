"""Users' functions, objects and trained policies as `Agent` instances."""
