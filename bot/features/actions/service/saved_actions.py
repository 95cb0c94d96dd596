"""Add and remove the saved actions of a character or a foe."""

from copy import replace
from dataclasses import dataclass

from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write
from bot.features.participants.service import lookup
from bot.features.participants.service.saving import SavedChanges, SheetChange, save_changes
from rules.combat.actions.planning import index_participant_actions
from rules.combat.participants import Participant
from rules.sheet import saved_actions
from rules.sheet.action_text import describe_action
from rules.sheet.model import SavedAction, Sheet


@dataclass(frozen=True, slots=True)
class SavedActionViewModel:
    participant: Participant
    description: str
    summary: str
    saved_changes: SavedChanges


@deduplicated_write
async def add_action(
    context: TableContext, owner_name: str | None, input_name: str, action: SavedAction
) -> SavedActionViewModel:
    owner = await lookup.resolve_participant(context, owner_name)
    lookup.require_control(context, owner)
    action = replace(action, is_player_written=not context.is_gm)
    name, sheet = saved_actions.add_action(owner.evaluator, input_name, action)
    summary = describe_action(index_participant_actions(owner.replace_sheet(sheet))[name])
    verb = "added" if len(sheet.actions) > len(owner.sheet.actions) else "replaced"
    return await _save_change(context, owner, sheet, f"{verb} the action {name}", summary)


@deduplicated_write
async def remove_action(
    context: TableContext, owner_name: str | None, input_name: str
) -> SavedActionViewModel:
    owner = await lookup.resolve_participant(context, owner_name)
    lookup.require_control(context, owner)
    name, sheet = saved_actions.remove_action(owner.sheet, input_name)
    return await _save_change(context, owner, sheet, f"removed the action {name}", "")


async def _save_change(
    context: TableContext, owner: Participant, sheet: Sheet, description: str, summary: str
) -> SavedActionViewModel:
    event_text = f"{description} ({summary})" if summary else description
    saved_changes = await save_changes(
        context, [SheetChange(owner, sheet, event_text)], description
    )
    return SavedActionViewModel(owner, description, summary, saved_changes)
