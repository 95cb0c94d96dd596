"""Card builders of the resources feature."""
