"""Routes and modal field keys of the progression feature."""

from bot.features.characters.state import CharacterRevision
from bot.features.progression.state import AllocationRevision
from bot.ui.route import Route

UNDO_LEVEL_UP = Route[int]("level.undo")
"""Only cards that version 0.1.0 posted have this."""
OPEN_OWN_ALLOCATION = Route[()]("level.points")
OPEN_OWN_LEVEL_CHOICES = Route[()]("level.own")
SELECT_LEVEL_CHOICE = Route[CharacterRevision, int]("level.choose")

SWITCH_POINT_TYPE = Route[int, int]("points.kind")
ADD_POINT = Route[AllocationRevision, int]("points.add")
ADD_SELECTED_POINT = Route[AllocationRevision, int]("points.choose")
ENTER_POINTS = Route[AllocationRevision]("points.line")
CLEAR_ALLOCATION = Route[AllocationRevision]("points.clear")
APPLY_ALLOCATION = Route[AllocationRevision]("points.place")

POINTS_KEY = "Points"
