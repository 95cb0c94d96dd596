"""Select the system version that a table's sheets migrate to."""

from rules.game_system.system import GameSystem
from rules.table.model import Table


def find_migration_target(table: Table, system: GameSystem) -> GameSystem | None:
    """Return the system of `table` that replaces `system`, or None if no migration applies."""
    fixed_system = table.fixed_game
    is_renamed = fixed_system is not None and set(fixed_system.score_constraints.stats) == set(
        system.score_constraints.stats
    )
    target_system = fixed_system if is_renamed else table.available_systems.get(system.id)
    return None if target_system == system else target_system
