"""Card builders of the requests feature."""
