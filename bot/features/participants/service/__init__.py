"""Load, resolve and save participants."""
