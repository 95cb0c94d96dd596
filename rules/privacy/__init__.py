"""Anonymization of stored records."""
