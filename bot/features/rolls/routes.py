"""Routes of the rolls feature."""

from bot.ui.route import Route
from rules.rolls.model import Visibility

ROLL_AGAIN = Route[int, Visibility]("roll.again")
VIEW_ROLL = Route[int]("roll.view")
REVEAL_ROLL = Route[int]("roll.reveal")
