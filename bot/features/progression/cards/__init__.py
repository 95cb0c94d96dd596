"""Card builders of the progression feature."""
