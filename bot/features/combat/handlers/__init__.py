"""Interaction handlers of the combat feature."""
