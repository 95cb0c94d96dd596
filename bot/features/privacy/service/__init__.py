"""Use cases of the privacy feature."""
