"""Use cases of the fairness feature."""
