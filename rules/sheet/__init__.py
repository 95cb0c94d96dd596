"""Character sheets: stored data, derived values and updates."""
