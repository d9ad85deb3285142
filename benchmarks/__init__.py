"""Measurements for the docs. `python -m benchmarks [NAME...]` runs them; speeds are ratios."""
