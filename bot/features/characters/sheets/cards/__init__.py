"""Card builders of the sheets feature."""
