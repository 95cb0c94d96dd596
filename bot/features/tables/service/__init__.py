"""Use cases of the tables feature."""
