"""Interaction handlers of the actions feature."""
