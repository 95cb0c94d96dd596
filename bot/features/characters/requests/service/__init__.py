"""Use cases of the requests feature."""
