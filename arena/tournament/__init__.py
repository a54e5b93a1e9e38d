"""Plays many games: configuration, registration, scheduling and execution."""
