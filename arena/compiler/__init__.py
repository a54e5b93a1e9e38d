"""Compiles plain Python to machine code."""
