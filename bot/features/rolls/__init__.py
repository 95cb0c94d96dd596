"""The /roll and /check commands."""
