"""Depth-limited searches: minimax, expectimax, alpha-beta and max-n."""
