"""Result tables on disk."""
