"""Routes and modal field keys of the combat feature."""

from bot.ui.route import Route
from rules.combat.initiative import TurnPosition

JOIN_FIGHT = Route[int]("fight.join")
ADVANCE_TURN = Route[int, TurnPosition]("fight.next")
REWIND_TURN = Route[int, TurnPosition]("fight.back")
END_TURN = Route[int, TurnPosition]("fight.pass")
SET_ENDED = Route[int, bool]("fight.end")
END_FROM_NOTICE = Route[int]("fight.finish")
SHOW_FIGHT = Route[int]("fight.show")
MANAGE_FIGHT = Route[int]("fight.manage")
ADD_FOES = Route[int]("fight.foes")
CHANGE_HIT_POINTS = Route[int]("fight.wound")
ADD_CHARACTERS = Route[int]("fight.enlist")
REMOVE_COMBATANTS = Route[int]("fight.remove")
JOIN_WITH_OPTIONS = Route[int]("fight.bring")
SHOW_ORDER = Route[int]("fight.order")
SELECT_COMBATANT = Route[int, int]("fight.select")
"""The last argument only distinguishes the selects of one card, as in `DELAY_TURN`."""
DELAY_TURN = Route[int, int, int]("fight.delay")
MOVE_COMBATANT = Route[int, int, int, bool]("fight.move")
SET_INITIATIVE = Route[int, int]("fight.initiative")
SHOW_FOE_PAGE = Route[int]("foe.page")

FOE_NAME_KEY = "Name"
FOE_COUNT_KEY = "How many"
HIT_POINTS_KEY = "Hit points"
INITIATIVE_KEY = "Initiative bonus"
DEFENCE_KEY = "defence"
BONUS_KEY = "bonus"
EDGE_KEY = "edge"
NEW_INITIATIVE_KEY = "initiative"
CHANGE_KEY = "Change"
COMBATANTS_KEY = "Who"
"""The key of a modal's only combatant select, and the prefix of each key if it has several."""
NUMBERED_COMBATANTS_KEY = COMBATANTS_KEY + ", list {number}"
