"""Interaction handlers of the sheets feature."""
