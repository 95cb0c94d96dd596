"""Use cases of the systems feature."""
