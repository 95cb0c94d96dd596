"""Cards of the help feature."""
