"""Routes of the sheet, editor, party and export cards."""

from bot.features.characters.sheets.state import ExportFormat
from bot.features.characters.state import CharacterRevision
from bot.ui.route import Route
from rules.sheet.model import DeathSaveTally
from rules.sheet.printout import SheetPage
from rules.sheet.questions import QuestionLocation

SHOW_SHEET_PAGE = Route[int, int]("sheet.page")
SHOW_TITLED_PAGE = Route[int, SheetPage]("sheet.title")
POST_SHEET = Route[int]("sheet.post")
EXPORT_CHARACTER = Route[int, ExportFormat]("export.as")
REMOVE_PORTRAIT = Route[int]("portrait.remove")

SHOW_EDITOR_PAGE = Route[int, int]("edit.open")
SELECT_OPTIONS = Route[CharacterRevision, int]("edit.choose")
OPEN_QUESTION_MODAL = Route[int, QuestionLocation, int]("edit.form")
SUBMIT_ANSWERS = Route[int, QuestionLocation, int, str]("edit.form")
"""The modal of `OPEN_QUESTION_MODAL`. The last argument holds the checksums of its fields."""
OVERRIDE_VALUES = Route[int]("edit.values")
DISCARD_PROPOSAL = Route[int]("edit.drop")
APPROVE_PROPOSAL = Route[CharacterRevision]("edit.approve")

SHOW_PARTY_PAGE = Route[int]("party.page")
SHOW_MEMBER_SHEET = Route[()]("party.open")
PROMPT_DRAFT_DISCARD = Route[()]("party.discard")
ACKNOWLEDGE_ERASURES = Route[int, int]("party.acknowledge")
RETIRE_CHARACTER = Route[int]("roster.retire")
DELETE_CHARACTER = Route[int]("roster.delete")
DISCARD_DRAFT = Route[int]("roster.discard")

# Handled by the progression feature.
OPEN_LEVEL_CHOICES = Route[int]("level.choices")
OPEN_POINT_ALLOCATION = Route[int]("points.open")

# Handled by the rolls feature.
ROLL_SHEET_CHECK = Route[int, int]("check.sheet")

# Handled by the conditions feature.
ROLL_DEATH_SAVE = Route[int, DeathSaveTally]("save.death")
ROLL_CONCENTRATION_SAVE = Route[int, int]("save.concentration")
"""The second argument is the number of pending saves."""
