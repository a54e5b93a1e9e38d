"""Agents in child processes."""
