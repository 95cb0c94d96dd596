"""Use cases of the resources feature."""
