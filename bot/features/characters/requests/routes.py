"""Routes and modal field keys of the request and queue cards."""

from bot.features.characters.requests.state import RequestRevision
from bot.features.characters.state import CharacterRevision
from bot.ui.route import Route
from rules.game_system.ruling import Ruling

SUBMIT_REQUEST = Route[CharacterRevision]("ask")
SUBMIT_CHANGE_REQUEST = Route[CharacterRevision]("ask.change")
EDIT_NOTE = Route[int]("ask.note")
WITHDRAW_REQUEST = Route[int]("ask.withdraw")

OPEN_QUEUE = Route[()]("queue.open")
SELECT_REQUEST = Route[()]("queue.pick")
DECIDE_REQUEST = Route[RequestRevision, Ruling]("request.rule")
REJECT_REQUEST = Route[RequestRevision, Ruling]("request.refuse")
REOPEN_REQUEST = Route[RequestRevision]("request.change")

# Handled by the tables feature.
NAME_GM = Route[int]("table.name-gm")

NOTE_KEY = "Note"
