"""Exact solvers for two-seat zero-sum games."""
