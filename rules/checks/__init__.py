"""Check resolution and group checks."""
