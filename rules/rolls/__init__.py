"""Logged rolls, their hash chain and replay."""
