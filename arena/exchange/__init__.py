"""Export of runs as PGN or JSON Lines, and import of PGN files and CSV results as runs."""

from .exporter import export_games
from .importer import import_games

__all__ = ["export_games", "import_games"]
