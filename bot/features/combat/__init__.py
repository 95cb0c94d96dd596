"""Initiative, turns and foes."""
