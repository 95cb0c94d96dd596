"""Soak test: send random actions while repeatedly killing the bot, and audit the database."""
