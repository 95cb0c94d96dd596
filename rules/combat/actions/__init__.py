"""Resolve an action against its targets."""
