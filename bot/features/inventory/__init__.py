"""A character's items and spells."""
