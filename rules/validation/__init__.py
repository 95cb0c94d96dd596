"""Validation of uploaded system files."""
