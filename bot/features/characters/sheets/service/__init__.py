"""Use cases of the sheets feature."""
