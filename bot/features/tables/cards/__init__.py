"""Card builders of the tables feature."""
