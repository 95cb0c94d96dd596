"""Track the messages that display a fight, and find those that a change has outdated."""

from copy import replace

from bot.application.caller import ChangedSheets
from bot.application.table_context import TableContext
from bot.application.transactions import idempotent_write, read_transaction
from bot.features.combat.service.fights import (
    FIGHT_OVER_MESSAGE,
    FightViewModel,
    build_fight_view,
    update_fight,
)
from bot.features.participants.service.fight_storage import (
    save_fight,
)
from bot.features.participants.state import Fight
from rules.character.request import MessageReference
from rules.combat.initiative import TurnPosition
from rules.common.errors import UserError
from storage.queries import card_states


@idempotent_write
async def set_card_message(
    context: TableContext, fight: Fight, message_reference: MessageReference
) -> tuple[FightViewModel, MessageReference | None]:
    """Store `message_reference`. Return the current fight and its previous card's reference."""
    stored_fight = await _reload_fight(context, fight)
    if stored_fight is None:
        raise UserError(FIGHT_OVER_MESSAGE)
    updated_fight = replace(stored_fight, card=message_reference)
    save_fight(context.tx, context.table.id, updated_fight, context.caller.created_at)
    return await build_fight_view(context, updated_fight), stored_fight.card


@idempotent_write
async def set_notice_message(
    context: TableContext, fight: Fight, message_reference: MessageReference | None
) -> MessageReference | None:
    """Store the notice of the turn that `fight` is at, and return the notice that is now stale.

    If the turn has since changed again, that is `message_reference` itself.
    """
    stored_fight = await _reload_fight(context, fight)
    if stored_fight is None or _get_turn(stored_fight) != _get_turn(fight):
        return message_reference
    updated_fight = replace(
        stored_fight,
        notice=message_reference,
        notice_position=_get_turn(fight),
        notice_roll_number=context.table.period.next_roll_number,
    )
    save_fight(context.tx, context.table.id, updated_fight, context.caller.created_at)
    return None if stored_fight.notice == message_reference else stored_fight.notice


@read_transaction
async def list_affected_fights(
    context: TableContext, table_id: int, changed_sheets: ChangedSheets | None
) -> list[tuple[FightViewModel, bool]]:
    """Return each fight that shows a changed sheet, and whether it has lost a character.

    If `changed_sheets` is None, as after an erasure, every active fight is affected.
    """
    if all(table.id != table_id for table in context.tables):
        return []
    context.select_table(table_id, "fight")
    affected_fights = []
    for fight in await card_states.list_states(context.tx, table_id, Fight):
        if fight.ended:
            continue
        view = await build_fight_view(context, fight)
        has_lost_character = view.fight != fight
        if changed_sheets is None and _is_notice_orphaned(fight):
            view = replace(view, turn_changed=True)
        if (
            has_lost_character
            or changed_sheets is None
            or fight.id in changed_sheets.fight_ids
            or changed_sheets.character_ids & view.characters.keys()
        ):
            affected_fights.append((view, has_lost_character))
    return affected_fights


@idempotent_write
async def remove_retired_characters(
    context: TableContext, table_id: int, view: FightViewModel
) -> FightViewModel:
    """Store the fight of `view` without its retired and deleted characters."""
    context.select_table(table_id, "fight")
    fight = await _reload_fight(context, view.fight)
    return update_fight(context, await build_fight_view(context, fight)) if fight else view


def _is_notice_orphaned(fight: Fight) -> bool:
    """Return whether the turn notice is for a combatant that is no longer in the order."""
    position = fight.notice_position if fight.notice else None
    return position is not None and all(
        combatant.id != position.combatant_id for combatant in fight.order.combatants
    )


def _get_turn(fight: Fight) -> TurnPosition | None:
    return None if fight.ended else fight.order.position


async def _reload_fight(context: TableContext, fight: Fight) -> Fight | None:
    """Return the stored version of `fight`, or None if a newer fight has replaced it."""
    stored_fight = await card_states.get_state(context.tx, context.table.id, Fight, fight.id)
    return stored_fight if stored_fight and stored_fight.key == fight.key else None
