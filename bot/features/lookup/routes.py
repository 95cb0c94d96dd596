"""Routes of the lookup feature."""

from bot.ui.route import Route

SHOW_ENTRY_PAGE = Route[str, int]("lookup.page")
"""The arguments are a digest of the entry's name, and the page index."""
