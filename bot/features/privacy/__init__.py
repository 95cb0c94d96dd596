"""Download and erasure of a user's data."""
