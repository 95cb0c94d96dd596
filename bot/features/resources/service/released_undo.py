"""Convert the card states of version 0.1.0, whose Undo buttons are still posted, to records."""

from collections.abc import Iterable

from bot.application import character_lookup
from bot.application.authorization import require_gm
from bot.application.card_state import load_card_state
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write
from bot.features.characters.undo import service as undo_service
from bot.features.characters.undo.service import UndoViewModel
from bot.features.characters.undo.state import TargetPatch, UndoRecord
from bot.features.resources.state import Rest, TrackedChange
from rules.character.model import Character
from rules.sheet.resources import ResourceChange
from rules.sheet.undo import SheetPatch
from storage.queries import events

_MAX_EVENTS = 500


@deduplicated_write
async def undo_tracked_change(context: TableContext, change_id: int) -> UndoViewModel:
    state = await load_card_state(context, TrackedChange, change_id)
    character = await character_lookup.get_posted_character(context, state.character_id)
    changes = [state.applied_change] if state.applied_change else []
    is_player_change = state.roll_id is None and await _is_player_change(context, character, state)
    record = UndoRecord(
        change_id,
        ", ".join(map(str, changes)),
        (_create_patch(character.id, changes),),
        character.player_id if is_player_change else None,
        is_undone=state.undo_change is not None,
    )
    stored_record = await undo_service.find_record(context, change_id)
    return await undo_service.revert_record(context, stored_record or record)


@deduplicated_write
async def undo_rest(context: TableContext, rest_id: int) -> UndoViewModel:
    require_gm(context, "undo a rest")
    rest = await load_card_state(context, Rest, rest_id)
    patches = create_rest_patches(rest)
    record = UndoRecord(rest_id, "Rest", patches, allows_partial=True, is_undone=rest.undone)
    stored_record = await undo_service.find_record(context, rest_id)
    return await undo_service.revert_record(context, stored_record or record)


def create_rest_patches(rest: Rest) -> tuple[TargetPatch, ...]:
    return tuple(_create_patch(result.character_id, result.changes) for result in rest.results)


async def _is_player_change(
    context: TableContext, character: Character, state: TrackedChange
) -> bool:
    """Return whether only the player of `character` has logged the change in `state`.

    `state` does not store its actor, so it is matched by its text in the history.
    """
    table = context.table
    recent_events = await events.get_event_page(
        context.tx, table.id, character.id, table.event_count + 1, newer=False, limit=_MAX_EVENTS
    )
    text = f"tracked {state.applied_change}"
    return {event.actor_id for event in recent_events if event.text == text} == {
        character.player_id
    }


def _create_patch(character_id: int, changes: Iterable[ResourceChange]) -> TargetPatch:
    before, after = {}, {}
    for change in changes:
        before[change.resource], after[change.resource] = change.before, change.after
    return TargetPatch(character_id, SheetPatch({"current": before}, {"current": after}))
