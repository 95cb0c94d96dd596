"""Initiative order and foes."""
