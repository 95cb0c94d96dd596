"""Use cases of the actions feature."""
