"""Chess's evaluation: a weighted sum of the features in `features.py`."""
