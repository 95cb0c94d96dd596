"""The Undo button of every change to a sheet."""
