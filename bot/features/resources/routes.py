"""Routes of the resources feature."""

from bot.ui.route import Route
from rules.sheet.resources import Direction

CHOOSE_DIRECTION = Route[int, Direction]("track.answer")
SELECT_REST_TYPE = Route[int]("rest.choose")
SPEND_RESOURCE = Route[int, int, int]("rest.spend")
SELECT_SPENDING = Route[int, int]("rest.offer")

# Only cards that version 0.1.0 posted have these.
UNDO_CHANGE = Route[int]("track.undo")
UNDO_REST = Route[int]("rest.undo")
