"""Use cases of the progression feature."""
