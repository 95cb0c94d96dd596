"""Errors, text utilities and input parsing."""
