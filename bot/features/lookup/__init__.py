"""The /lookup command, which displays a game's entries."""
