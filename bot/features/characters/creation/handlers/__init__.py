"""Interaction handlers of the creation feature."""
