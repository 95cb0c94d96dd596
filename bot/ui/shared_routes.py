"""Routes that belong to no feature."""

from bot.ui.route import Route

CANCEL = Route[()]("cancel")
REOPEN_MODAL = Route[int]("fix")
"""The argument is the id of a rejected submission."""
SHOW_HELP = Route[()]("help.open")
"""Handled by the help feature."""
