"""Selective alpha-beta: it searches promising moves deeper than others, so it may change the value."""
