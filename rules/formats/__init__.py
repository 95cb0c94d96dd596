"""Readers and writers of character files and table archives."""
