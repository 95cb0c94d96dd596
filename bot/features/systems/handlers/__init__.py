"""Interaction handlers of the systems feature."""
