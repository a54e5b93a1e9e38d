"""The built-in agents. Arena finds them through the `arena.agents` entry points."""
