"""Interaction handlers of the fairness feature."""
