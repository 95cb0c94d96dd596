"""Card builders of the combat feature."""
