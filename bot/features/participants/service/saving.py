"""Save changes to the sheets of characters and foes, with their history and Undo."""

from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass

from bot.application.event_recording import record_event
from bot.application.table_context import TableContext
from bot.features.characters.service import CharacterViewModel, save_character_change
from bot.features.characters.undo.service import (
    TARGET_LOADERS,
    RevertedSheet,
    TargetGroup,
    record_undo,
)
from bot.features.characters.undo.state import TargetPatch
from bot.features.participants.service import status
from bot.features.participants.service.fight_storage import (
    build_foe_participants,
    find_active_fight,
    find_fight,
    save_fight,
)
from bot.features.participants.state import Fight
from rules.combat.damage_log import DamageEntry, append_entries
from rules.combat.participants import HealthState, Participant
from rules.sheet import undo
from rules.sheet.concentration import get_pending_saves
from rules.sheet.model import Sheet
from storage.queries import card_states

FOE_TARGET = "foe"


@dataclass(frozen=True, slots=True)
class SheetChange:
    participant: Participant
    """The participant as it was loaded."""
    sheet: Sheet
    event_text: str = ""
    """The history entry. A foe's name is appended. A player's entry must omit a foe's numbers."""
    damage: int = 0
    """The damage for the fight's summary, not clamped to the remaining hit points."""


@dataclass(frozen=True, slots=True)
class SavedChanges:
    participants: dict[int, Participant]
    undo_id: int | None
    character_views: list[CharacterViewModel]
    """Pass each to `update_request_cards`. The fight's card is refreshed automatically."""
    status_changes: list[status.StatusChange]


async def save_changes(
    context: TableContext,
    changes: Iterable[SheetChange],
    description: str,
    *,
    source_id: int = 0,
    is_gm_only: bool = False,
    undo_id: int | None = None,
) -> SavedChanges:
    """Save `changes`, at most one for each participant, as one operation with one Undo.

    Record any roll first. `description` appears on the undone card. `source_id` is the participant
    that dealt the damage. Set `is_gm_only` if the operation rolled dice.
    """
    if not (changes := list(changes)):
        return SavedChanges({}, None, [], [])
    changes = await _add_condition_changes(context, changes)
    saved_participants, views = await save_sheets(context, changes)
    pairs = [(change.participant, saved_participants[change.participant.id]) for change in changes]
    undo_id = record_undo(
        context,
        description,
        [(old.character, new.character) for old, new in pairs if old.character and new.character],
        other_patches=[create_target_patch(context, old, new) for old, new in pairs if old.foe],
        is_gm_only=is_gm_only,
        source_id=source_id,
        undo_id=undo_id,
    )
    entries = [
        DamageEntry(undo_id or 0, source_id, old.id, change.damage, new.state is HealthState.DOWN)
        for change, (old, new) in zip(changes, pairs, strict=True)
        if change.damage or (new.state is HealthState.DOWN and old.state is not new.state)
    ]
    await _log_damage(context, entries)
    # Not in `save_sheets`, which also runs while a fight is being resumed.
    fights = await card_states.list_states(context.tx, context.table.id, Fight)
    context.changed_sheets.may_affect_fight = any(not fight.ended for fight in fights)
    return SavedChanges(saved_participants, undo_id, views, status.list_status_changes(pairs))


def create_target_patch(context: TableContext, old: Participant, new: Participant) -> TargetPatch:
    patch = undo.create_patch(old.evaluator, new.evaluator)
    if old.foe:
        return TargetPatch(old.id, patch, FOE_TARGET, context.caller.channel_hierarchy_ids[0])
    return TargetPatch(old.id, patch)


async def _add_condition_changes(
    context: TableContext, changes: Iterable[SheetChange]
) -> list[SheetChange]:
    """Return `changes` with new countdowns started, and ended concentration released."""
    changes_by_id = {change.participant.id: change for change in changes}
    updates = {key: (change.participant, change.sheet) for key, change in changes_by_id.items()}
    updates = await status.release_held_conditions(context, updates)
    updates = await status.start_new_countdowns(context, updates)
    return [
        replace(changes_by_id.get(key) or SheetChange(participant, sheet), sheet=sheet)
        for key, (participant, sheet) in updates.items()
    ]


async def save_sheets(
    context: TableContext, changes: Iterable[SheetChange], channel_id: int | None = None
) -> tuple[dict[int, Participant], list[CharacterViewModel]]:
    """Save `changes` with no Undo. Foes are in the fight of `channel_id`, or the caller's."""
    saved_participants, views, foes = {}, [], {}
    for change in changes:
        before, after = change.participant, change.participant.replace_sheet(change.sheet)
        if before.character and after.character:
            view = await save_character_change(
                context, before.character, after.character, change.event_text
            )
            after = Participant.from_character(view.character)
            views.append(view)
        elif after.foe:
            foes[after.id] = after.foe
            if get_pending_saves(before.sheet) != get_pending_saves(after.sheet):
                context.changed_sheets.caster_ids.add(after.id)
            if change.event_text:
                record_event(context, f"{change.event_text} for {after.name}")
        saved_participants[after.id] = after
    if foes and (fight := await find_fight(context, channel_id)):
        _save_fight(context, replace(fight, order=fight.order.replace_foes(foes)))
        context.changed_sheets.fight_ids.add(fight.id)
    return saved_participants, views


async def _log_damage(context: TableContext, entries: list[DamageEntry]) -> None:
    if entries and (fight := await find_active_fight(context)):
        combatant_ids = {combatant.id for combatant in fight.order.combatants}
        if entries := [entry for entry in entries if entry.target_id in combatant_ids]:
            _save_fight(
                context, replace(fight, damage_log=append_entries(fight.damage_log, entries))
            )


def _save_fight(context: TableContext, fight: Fight) -> None:
    save_fight(context.tx, context.table.id, fight, context.caller.created_at)


async def _load_foes(context: TableContext, target_patches: list[TargetPatch]) -> TargetGroup:
    channel_id = target_patches[0].container_id
    fight = await find_fight(context, channel_id)
    foes = build_foe_participants(context.table, fight) if fight else {}

    async def save_foes(reverted_sheets: list[RevertedSheet]) -> list[CharacterViewModel]:
        changes = [SheetChange(foes[key], sheet, text) for key, sheet, text in reverted_sheets]
        await save_sheets(context, changes, channel_id)
        return []

    target_ids = foes.keys() & {target_patch.target_id for target_patch in target_patches}
    return TargetGroup({key: foes[key].evaluator for key in target_ids}, save_foes, is_secret=True)


TARGET_LOADERS[FOE_TARGET] = _load_foes
