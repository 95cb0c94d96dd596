"""Routes and modal field keys of the draft cards."""

from bot.features.characters.state import CharacterRevision
from bot.ui.route import Route
from rules.sheet.questions import QuestionLocation

OPEN_DRAFT = Route[()]("draft.open")
START_WITH_METHOD = Route[str, str]("draft.start")
START_WITH_SELECTED_METHOD = Route[str]("draft.start-by")
CONTINUE_AFTER_RULING = Route[int]("draft.continue")
GRANT_OWN_RESTART = Route[int]("draft.allow-own")

SHOW_DRAFT_PAGE = Route[int, int]("draft.page")
GENERATE_SCORES = Route[CharacterRevision]("draft.deal")
REROLL_SCORES = Route[CharacterRevision]("draft.reroll")
SWAP_SCORES = Route[CharacterRevision]("draft.swap")
UNDO_SWAP = Route[CharacterRevision]("draft.unswap")
ROLL_D6 = Route[CharacterRevision]("draft.d6")
REROLL_DIE = Route[CharacterRevision]("draft.die")
PROMPT_KEEP_CONFIRMATION = Route[CharacterRevision]("draft.confirm-keep")
ADVANCE_STAGE = Route[CharacterRevision]("draft.keep")
REVISIT_SCORES = Route[CharacterRevision]("draft.revisit")
ASSIGN_SCORE = Route[CharacterRevision, int]("draft.assign")
UNDO_ASSIGNMENT = Route[CharacterRevision]("draft.unassign")
SPEND_POINTS = Route[CharacterRevision, int, int, int]("draft.spend")
ENTER_SCORES = Route[int]("draft.line")
SHOW_CHOICES = Route[int, int]("draft.choices")
SELECT_OPTIONS = Route[CharacterRevision, int]("draft.choose")
OPEN_QUESTION_MODAL = Route[CharacterRevision, bool, QuestionLocation, int]("draft.form")
SUBMIT_ANSWERS = Route[CharacterRevision, bool]("draft.form")
"""The modal of `OPEN_QUESTION_MODAL`, whose remaining arguments it ignores."""
RESTART_DRAFT = Route[CharacterRevision]("draft.restart")
POST_DRAFT = Route[CharacterRevision]("draft.post")

ENTER_CHARACTER = Route[()]("paper.open")
ENTER_BASICS = Route[str]("paper.basics")
SELECT_ENTRY_OPTIONS = Route[str, int]("paper.choose")
SHOW_ENTRY_PAGE = Route[int]("paper.page")
ENTER_NUMBERS = Route[str]("paper.numbers")

DEFAULT_PAGE = -1
"""The page argument of `SHOW_DRAFT_PAGE` that selects the current stage's default page."""

SCORES_KEY = "Scores"
NAME_KEY = "name"
LEVEL_KEY = "level"
# These share a modal with a system's details, whose names cannot contain a colon.
NUMBERS_KEY = "paper:numbers"
TRAITS_KEY = "paper:traits"
