"""Use cases of the inventory feature."""
