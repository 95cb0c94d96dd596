"""Card builders of the fairness feature."""
