"""The route of every Undo button that reverts a change to a sheet."""

from bot.ui.route import Route

UNDO = Route[int]("undo")
