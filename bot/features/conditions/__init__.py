"""Conditions, death saves and concentration saves."""
