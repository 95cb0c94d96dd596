"""Drafts, from /roll-stats to posting."""
