"""Combine the names of a player's counters and added traits with those of the system."""

from rules import dice
from rules.common.text import index_spellings, normalize_name
from rules.game_system.caching import cache_per_system
from rules.game_system.reserved_names import (
    CURRENT_PREFIX,
    LEVEL_VARIABLE,
    MODIFIER_SUFFIX,
    RESERVED_VARIABLES,
)
from rules.game_system.system import GameSystem


def is_variable_name(system: GameSystem, name: str) -> bool:
    """Return whether `name` would shadow a variable that the formulas of `system` can read."""
    key = normalize_name(name)
    return (
        key in RESERVED_VARIABLES
        or key.endswith(MODIFIER_SUFFIX)
        or key in map(normalize_name, system.level_variables)
    )


def is_counter_name_conflict(system: GameSystem, name: str) -> bool:
    key = normalize_name(name)
    return (
        key in system.spellings or key in system.current_spellings or is_variable_name(system, name)
    )


@cache_per_system
def build_roll_names(
    system: GameSystem, added_traits: tuple[str, ...], counters: tuple[str, ...]
) -> dice.NameIndex:
    """Build the name table for rolls, cached so that a system's sheets share parsed expressions."""
    file = system.file
    spellings = system.filter_spellings(file.stats, file.traits, file.values)
    return dice.NameIndex(
        system.current_spellings
        | {
            CURRENT_PREFIX + normalize_name(name): CURRENT_PREFIX + name
            for name in counters
            if dice.is_usable_name(name)
        }
        | spellings
        | index_spellings((*system.level_variables, *added_traits))
        | ({LEVEL_VARIABLE: LEVEL_VARIABLE} if file.levels else {})
    )
