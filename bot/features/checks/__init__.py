"""Group checks."""
