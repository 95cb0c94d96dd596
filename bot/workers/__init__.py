"""Subprocess pool for CPU- and memory-intensive jobs: odds, charts and printed sheets."""
