"""Use cases of the creation feature."""
