"""Routes of the fairness feature."""

from bot.features.fairness.state import RollLogQuery
from bot.ui.route import Route

SHOW_LOG_PAGE = Route[RollLogQuery, int, bool]("dice.log")
"""The query, the first roll number, and whether the page extends toward newer rolls."""
SHOW_ROLL = Route[()]("dice.open")
EXPORT_LOG = Route[int, int]("dice.export")
"""The table ID, and the period number or 0 for all periods."""
SHOW_LUCK = Route[int, int]("dice.luck")
"""The table ID, and the player ID or 0 for the whole table."""
POST_LUCK = Route[int, int, int]("dice.luck-post")
"""The arguments of `SHOW_LUCK`, and the number of sides of the charted die."""
CONFIRM_REVEAL = Route[int, int]("dice.reveal")
"""The table ID and the number of the period whose secret seed is to be published."""
