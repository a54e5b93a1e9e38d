"""The checks behind ``arena check``."""
