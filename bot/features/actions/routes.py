"""Routes of the actions feature. A use is identified by its id and, to be changed, its revision."""

from bot.features.actions.state import Picker
from bot.ui.route import Route

PICK_ACTION = Route[int, int]("act.pick")
# A picker's custom_id is near Discord's limit of 100 characters, so these names are short.
SHOW_PICKER = Route[Picker]("act.p")
SELECT_ACTION = Route[Picker]("act.a")
SELECT_SLOT = Route[Picker]("act.s")
SELECT_TARGETS = Route[Picker]("act.ts")
USE_ON_TARGET = Route[Picker, int]("act.t")
USE_ON_SIDE = Route[Picker]("act.e")
USE_ON_SELECTION = Route[Picker]("act.u")

RULE_ON_HIT = Route[int, int, bool]("act.hit")
ANSWER_CONSENT = Route[int, bool]("act.apply")
AMEND = Route[int]("act.change")
RULE_ON_AMENDMENT = Route[int, int, bool]("act.allow")
ADD_EXTRA = Route[int, int, int]("act.extra")
REPEAT_ATTACK = Route[int]("act.again")
