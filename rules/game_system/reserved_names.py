"""Names and keywords that have a fixed meaning in system files and sheets."""

OTHER_OPTION = "Other"
"""Stored in `Profile.details`, so its value must not change."""

NAME_LABEL = "Name"
BONUSES_LABEL = "Bonuses"
OTHER_NAME_SUFFIX = " name"
"""These three also form the keys of posted modal fields, so their values must not change."""
LEVELS_SUFFIX = " levels"
"""Follows the multiclass detail's label in that of the question that divides the levels."""

RECOVER_ALL = "all"
RECOVER_PER_LEVEL = "per level"

SYSTEM_TERM_SOURCE = "game"
"""The `Term.source` of a term that the system defines for every character."""
CUSTOM_TERM_SOURCE = "typed"
"""The `Term.source` of a bonus that the player entered."""

LEVEL_VARIABLE = "level"
SCORE_VARIABLE = "score"
VALUE_VARIABLE = "value"
DIFFICULTY_VARIABLE = "difficulty"
RESERVED_VARIABLES = (LEVEL_VARIABLE, SCORE_VARIABLE, VALUE_VARIABLE, DIFFICULTY_VARIABLE)
CURRENT_PREFIX = "current "
MODIFIER_SUFFIX = " mod"
MODIFIER_SUFFIXES = (MODIFIER_SUFFIX, " modifier")
