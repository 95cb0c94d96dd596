"""Viewing, editing, exporting and retiring posted characters."""
