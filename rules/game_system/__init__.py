"""The system file schema and loaded game systems."""
