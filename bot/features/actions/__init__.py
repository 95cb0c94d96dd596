"""Saved actions, and their use against targets."""
