"""Card builders of the creation feature."""
