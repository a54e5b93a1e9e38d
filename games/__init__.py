"""The built-in games. Arena finds them through the `arena.games` entry points."""
