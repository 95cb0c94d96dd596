"""Use cases of the combat feature."""
