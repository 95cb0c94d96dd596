"""Display, upload and migration of game systems."""
