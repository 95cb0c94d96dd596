"""Limit a combatant to one death save in each round of its fight, on its own turn."""

from copy import replace

from bot.application.table_context import TableContext
from bot.features.participants.service.fight_storage import find_fight, save_fight
from bot.features.participants.state import Fight
from rules.character.model import Character
from rules.common.errors import UserError
from storage.queries import card_states


async def record_death_save(context: TableContext, character: Character) -> None:
    """Record the save in the current round. Raise `UserError` unless it is due or a GM's."""
    fight = await _find_started_fight(context, character.id)
    if fight is None:
        return
    if not context.is_gm:
        _require_due_save(fight, character)
    rounds = fight.death_save_rounds | {character.id: fight.order.position.round}
    fight = replace(fight, death_save_rounds=rounds)
    save_fight(context.tx, context.table.id, fight, context.caller.created_at)


def _require_due_save(fight: Fight, character: Character) -> None:
    if fight.has_death_save(character.id):
        raise UserError(
            f"{character.name} has already rolled a death save in this round of the fight. The next"
            " is on their next turn. A GM can roll another with /check."
        )
    position, start = fight.order.position, fight.turn_start
    fell_during_turn = start is not None and start.position == position and start.tally is None
    if position.combatant_id != character.id or fell_during_turn:
        raise UserError(
            f"{character.name} is in a fight, so the death save is at the start of their next turn."
            " A GM can roll one now with /check."
        )


async def _find_started_fight(context: TableContext, character_id: int) -> Fight | None:
    """Return the fight of `character_id` in the caller's channel, or else in any other."""
    stored_fights = await card_states.list_states(context.tx, context.table.id, Fight)
    for channel_id in (None, *(fight.id for fight in stored_fights if not fight.ended)):
        fight = await find_fight(context, channel_id)
        is_running = fight and not fight.ended and fight.order.position.round
        if fight and is_running and character_id in fight.order.character_ids:
            return fight
    return None
