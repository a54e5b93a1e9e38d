"""Weights files, books and policies."""
