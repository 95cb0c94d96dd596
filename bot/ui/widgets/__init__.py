"""Card fragments and interactions that several features share."""
