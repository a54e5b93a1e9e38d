"""Creates games and agents from specs and users' files."""
