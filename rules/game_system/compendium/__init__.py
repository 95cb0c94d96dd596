"""Adapters that convert a data package into the entries that a system file can define."""
