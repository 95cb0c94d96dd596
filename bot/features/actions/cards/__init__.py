"""Cards of the actions feature."""
