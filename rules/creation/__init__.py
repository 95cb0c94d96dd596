"""Character creation: draft transitions, grants and requests."""
