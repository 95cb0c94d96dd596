"""Interaction handlers of the progression feature."""
