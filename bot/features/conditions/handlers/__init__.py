"""Handlers for conditions and the saves that they require."""
