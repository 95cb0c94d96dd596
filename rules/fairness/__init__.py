"""Verifiable rolls: the seeded dice source, log export, verification and statistics."""
