"""Spend a resource, such as a hit die, from a rest's card."""

from copy import replace
from dataclasses import dataclass

from bot.application import character_lookup
from bot.application.authorization import require_playable_character
from bot.application.card_state import load_card_state
from bot.application.roll_recording import record_roll
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write
from bot.features.characters.service import CharacterViewModel, save_character_change
from bot.features.characters.undo.service import find_record, record_undo
from bot.features.resources.state import Rest
from rules.common.errors import UserError
from rules.rolls.model import Roll, RollMetadata
from rules.sheet import rest_spending
from rules.sheet.resources import ResourceChange


@dataclass(frozen=True, slots=True)
class SpendingViewModel:
    character_view: CharacterViewModel
    rest_id: int
    rest_type: str
    changes: tuple[ResourceChange, ...]
    roll: Roll | None
    undo_id: int | None


@deduplicated_write
async def spend_resource(
    context: TableContext, rest_id: int, character_id: int, cost_index: int
) -> SpendingViewModel:
    """Spend 1 of the resource at `cost_index` in `get_spend_rules`."""
    character = await character_lookup.get_posted_character(context, character_id)
    require_playable_character(context, character)
    rest, record = (
        await load_card_state(context, Rest, rest_id),
        await find_record(context, rest_id),
    )
    evaluator = character.evaluator
    result = next((entry for entry in rest.results if entry.character_id == character_id), None)
    costs = list(rest_spending.get_spend_rules(evaluator, result.rest_type)) if result else []
    if (
        result is None
        or cost_index >= len(costs)
        or (record and record.is_undone)
        or any(evaluator.current_values.get(name, 0) < value for name, value in result.baseline)
    ):
        raise UserError(f"That rest is over for {character.name}. Ask the GM for another.")
    cost = costs[cost_index]
    update = rest_spending.spend_resource(evaluator, result.rest_type, cost, context.roll_recorder)
    roll = (
        record_roll(context, RollMetadata(f"Spending {cost}"), character)
        if context.has_unrecorded_roll
        else None
    )
    description = ", ".join(map(str, update.changes))
    view = await save_character_change(
        context, character, replace(character, posted_sheet=update.sheet), f"rested: {description}"
    )
    undo_id = record_undo(
        context, description, [(character, view.character)], is_gm_only=roll is not None
    )
    return SpendingViewModel(view, rest_id, result.rest_type, update.changes, roll, undo_id)
