"""Interaction handlers of the requests feature."""
