"""The Discord bot and the `statwright` command."""
