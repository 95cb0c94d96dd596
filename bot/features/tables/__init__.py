"""Table creation, settings, history, export and deletion."""
