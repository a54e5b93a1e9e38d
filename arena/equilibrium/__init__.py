"""Nash equilibria of two-seat zero-sum games, by counterfactual regret minimization (CFR)."""
