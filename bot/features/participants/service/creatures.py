"""Read the table's saved creatures."""

from bot.application.table_context import TableContext
from bot.features.participants.state import SavedCreature
from rules.common.text import normalize_name
from storage.queries import card_states


async def load_saved_creatures(context: TableContext) -> dict[str, SavedCreature]:
    """Return the saved creatures in alphabetical order, by normalized name."""
    creatures = await card_states.list_states(context.tx, context.table.id, SavedCreature)
    creatures_by_name = {normalize_name(saved.foe.name): saved for saved in creatures}
    return dict(sorted(creatures_by_name.items()))
