"""Read the game systems available at a table."""

from dataclasses import dataclass

from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction
from bot.features.characters.service import get_creation_options
from bot.features.systems.service import migrations as migrations_service
from rules.common.text import normalize_name, resolve_name
from rules.game_system.system import GameSystem
from rules.table.model import Table


@dataclass(frozen=True, slots=True)
class SystemViewModel:
    table: Table
    system: GameSystem
    viewer_is_gm: bool
    migratable_count: int
    """The number of sheets that can be migrated. 0 unless the viewer is a GM."""


@read_transaction
async def get_system_view(
    context: TableContext, game: str | None, table_id: int | None = None
) -> SystemViewModel:
    """Return the system `game`.

    Default to the table's game, then the caller's, then the most played.
    """
    table = context.require_current_table(table_id, "card")
    systems = table.available_systems
    if game and game.strip():
        spellings = {normalize_name(candidate.name): key for key, candidate in systems.items()}
        system = systems[resolve_name(game, spellings | {key: key for key in systems}, "game")]
    elif context.active_character and context.active_character.system.id in table.allowed_games:
        system = systems[context.active_character.system.id]
    else:
        system = (await get_creation_options(context))[0][0]
    migratable_count = (
        len(await migrations_service.find_migration_targets(context)) if context.is_gm else 0
    )
    return SystemViewModel(table, system, context.is_gm, migratable_count)


@read_transaction
async def list_available_systems(context: TableContext) -> list[GameSystem]:
    return list(context.table.available_systems.values())
