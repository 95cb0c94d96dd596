"""Routes and modal keys of the tables feature. An undocumented `int` is the table ID."""

from bot.features.tables.state import MethodType, PageCursor, TableDeletionTarget, TableRevision
from bot.ui.route import Route
from rules.table.settings_changes import BooleanSetting, IntegerSetting

CREATE_TABLE = Route[int, bool]("table.create")
"""The pending table ID, and whether to move the channel's characters."""
SHOW_TABLE_LIST = Route[int]("table.list")
"""The page index."""
EXPORT_TABLE = Route[int]("table.export")
REVEAL_AND_EXPORT = Route[int, int]("table.reveal-export")
"""The table ID, and the number of the period to reveal."""
CONFIRM_IMPORT = Route[int, int]("table.import")
"""The table ID, and `PendingImport.revision`."""
CANCEL_IMPORT = Route[int, int]("table.import-cancel")
DELETE_TABLE = Route[TableDeletionTarget]("table.delete")
SHOW_HISTORY_PAGE = Route[int, PageCursor]("history.page")
"""The character ID, or 0 for the whole table, and the cursor."""
SHOW_SETTINGS = Route[int]("table.settings")
RENAME_TABLE = Route[int]("table.rename")
SET_GMS = Route[TableRevision]("table.gms")
SET_PLAYER_ROLE = Route[TableRevision]("table.player-role")
SET_REQUEST_CHANNEL = Route[TableRevision]("table.request-channel")
SET_BOOLEAN_SETTING = Route[TableRevision, BooleanSetting, bool]("table.switch")
SET_INTEGER_SETTING = Route[int, IntegerSetting]("table.amount")
SHOW_METHODS = Route[int]("table.methods")
SET_GAME = Route[TableRevision]("table.game")
SET_ALLOWED_METHODS = Route[TableRevision]("table.allow")
ADD_METHOD = Route[int, MethodType]("table.add-method")
REMOVE_METHOD = Route[TableRevision]("table.remove-method")


# Modals in posted messages and stored submissions use these keys and values, so they are fixed.
NAME_KEY = "Name"
CONFIRMATION_NAME_KEY = "The table's name"
DICE_KEY = "Dice for each score"
ORDER_KEY = "Order"
SCORES_KEY = "Scores"
POINTS_KEY = "Points"
LOWEST_SCORE_KEY = "Lowest score"
COSTS_KEY = "Costs"
INTEGER_SETTING_KEYS = frozendict(
    {
        IntegerSetting.SWAPS: "Swaps per grant",
        IntegerSetting.REROLL_UNDER: "When the total is under",
        IntegerSetting.CHARACTERS: "Living characters",
        IntegerSetting.STARTING_LEVEL: "Starting level",
    }
)

ANY_GAME_VALUE = "*"
IN_ORDER_VALUE = "In order"
ASSIGNED_VALUE = "Assigned freely"
