"""Card builders of the systems feature."""
