"""The /help command."""
