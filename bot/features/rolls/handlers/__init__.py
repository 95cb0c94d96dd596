"""Interaction handlers of the rolls feature."""
