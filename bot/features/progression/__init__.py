"""Levels, point allocation and GM adjustments."""
