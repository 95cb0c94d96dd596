"""Interaction handlers of the tables feature."""
