"""Slash-command declarations. Each command delegates to a feature's handler."""
