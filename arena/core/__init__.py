"""The game and agent interfaces and their pure helpers. Nothing here performs I/O."""
