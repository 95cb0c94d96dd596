"""Load and save a channel's fight."""

from datetime import datetime

from bot.application.card_state import ONE_MONTH
from bot.application.table_context import TableContext
from bot.features.participants.state import Fight
from rules.combat.participants import Participant
from rules.game_system.system import GameSystem
from rules.table.model import Table
from storage.queries import card_states
from storage.transaction import Transaction


async def find_fight(context: TableContext, channel_id: int | None = None) -> Fight | None:
    """Return the latest fight of `channel_id`, by default the caller's, even if it has ended."""
    channel_id = channel_id or context.caller.channel_hierarchy_ids[0]
    return await card_states.get_state(context.tx, context.table.id, Fight, channel_id)


async def find_active_fight(context: TableContext) -> Fight | None:
    fight = await find_fight(context)
    return None if fight is None or fight.ended else fight


def save_fight(tx: Transaction, table_id: int, fight: Fight, saved_at: datetime) -> None:
    """Store `fight`. It expires only if it has ended."""
    card_states.save_state(
        tx, table_id, fight, expires_at=saved_at + ONE_MONTH if fight.ended else None
    )


def get_game_system(table: Table, game_id: str) -> GameSystem:
    """Return the table's version of `game_id`, or its first game if it has no such game."""
    return table.available_systems.get(game_id) or next(iter(table.allowed_games.values()))


def build_foe_participants(table: Table, fight: Fight) -> dict[int, Participant]:
    return {
        foe_id: Participant(foe_id, get_game_system(table, foe.game), foe)
        for foe_id, foe in fight.order.foes.items()
    }
