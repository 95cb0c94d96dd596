"""Interaction handlers of the resources feature."""
