"""Apply a use's effects to the sheets, keeping one Undo record however often the use changes."""

from copy import replace
from dataclasses import dataclass, field

from bot.application.card_state import ONE_MONTH, ONE_WEEK, save_card_state
from bot.application.roll_recording import record_roll
from bot.application.table_context import TableContext
from bot.features.actions.state import ActionUse, Consent, ParticipantEntry
from bot.features.characters.service import CharacterViewModel
from bot.features.characters.undo.service import find_record, merge_target_patches
from bot.features.characters.undo.state import TargetPatch, UndoRecord
from bot.features.participants.service.lookup import load_participants
from bot.features.participants.service.saving import SheetChange, save_changes
from bot.features.participants.service.status import StatusChange
from rules.combat.actions import amendments, effects
from rules.combat.actions.resolution import ACTOR_INDEX, Participants
from rules.combat.participants import Participant
from rules.combat.resistances import collect_resistances
from rules.common.errors import UserError
from rules.rolls.model import RollMetadata, RollReference
from rules.sheet import undo
from rules.sheet.concentration import get_pending_saves
from rules.sheet.model import CONCENTRATING
from storage.queries import card_states


@dataclass(frozen=True, slots=True)
class UseViewModel:
    use: ActionUse
    participants: Participants
    character_views: list[CharacterViewModel] = field(default_factory=list)
    other_changes: list[StatusChange] = field(default_factory=list)
    """The conditions that ended on those whom the action did not target."""


async def load_use_participants(context: TableContext, use: ActionUse) -> dict[int, Participant]:
    ids = [entry.participant_id for entry in use.entries]
    participants = await load_participants(context, ids)
    return {index: participants[key] for index, key in enumerate(ids) if key in participants}


def store_use(context: TableContext, use: ActionUse) -> ActionUse:
    use = replace(use, revision=use.revision + 1)
    save_card_state(context, use, use.user_id, ONE_WEEK)
    return use


async def save_use(
    context: TableContext, use: ActionUse, participants: Participants
) -> UseViewModel:
    """Record any new dice, and apply the effects of `use` that differ from the applied ones."""
    use = _record_dice(context, use, participants.get(ACTOR_INDEX))
    record = await find_record(context, use.id) if use.has_undo else None
    old_patches = {patch.target_id: patch for patch in record.patches} if record else {}
    entries, changes = list(use.entries), {}
    for index, participant in participants.items():
        old_effects = entries[index].applied_effects
        entry = entries[index] = _recompute_entry(use, participants, index)
        if entry.applied_effects == old_effects:
            continue
        before = _revert_participant(participant, old_patches.pop(participant.id, None))
        new_effects = effects.omit_ended_conditions(
            entry.applied_effects, old_effects, participant.sheet
        )
        after = effects.apply_effects(
            before, new_effects, use.concentration_id, use.entries[ACTOR_INDEX].participant_id
        )
        after = effects.restore_condition_progress(after, new_effects, participant, old_effects)
        if get_pending_saves(participant.sheet) != get_pending_saves(after.sheet):
            # `save_changes` compares with `before`, which no longer has the reverted save.
            context.changed_sheets.caster_ids.add(participant.id)
        entry = replace(entry, changes=effects.describe_changes(before, after))
        event_text = _format_event(use, entry, is_actor=index == ACTOR_INDEX)
        damage = entry.applied_effects.total_damage - old_effects.total_damage
        changes[index] = SheetChange(before, after.sheet, event_text, damage)
    saved = await save_changes(
        context,
        changes.values(),
        _describe_for_undo(use),
        source_id=use.entries[ACTOR_INDEX].participant_id,
        is_gm_only=bool(use.rolls),
        undo_id=use.id,
    )
    if record and old_patches:
        new_record = await find_record(context, use.id) if saved.undo_id else None
        _keep_patches(context, use, new_record or replace(record, patches=()), old_patches)
    elif record and not saved.undo_id:
        card_states.delete_state(context.tx, context.table.id, record)
    for index, change in changes.items():
        after = saved.participants[change.participant.id]
        entries[index] = replace(
            entries[index], changes=effects.describe_changes(change.participant, after)
        )
    if use.ends_turn and not amendments.find_undecided_position(use.resolution):
        context.changed_sheets.finished_foe_id = use.entries[ACTOR_INDEX].participant_id
        use = replace(use, ends_turn=False)
    use = store_use(
        context, replace(use, entries=tuple(entries), has_undo=bool(saved.undo_id or old_patches))
    )
    saved_participants = {
        index: saved.participants.get(participant.id, participant)
        for index, participant in participants.items()
    }
    described_names = {change.participant.name for change in changes.values()}
    other_changes = [entry for entry in saved.status_changes if entry.name not in described_names]
    return UseViewModel(use, saved_participants, saved.character_views, other_changes)


def _describe_for_undo(use: ActionUse) -> str:
    """Describe `use`. An undone card with one sheet begins with its name, which is no actor's."""
    resolution = use.resolution
    changes_actor = resolution.costs or resolution.needs_concentration
    is_target_only = len(use.entries) == 2 and not changes_actor
    return f"target of {resolution.name}" if is_target_only else resolution.name


def _recompute_entry(use: ActionUse, participants: Participants, index: int) -> ParticipantEntry:
    entry, actor = use.entries[index], participants.get(ACTOR_INDEX)
    has_impacts = bool(entry.applied_effects.impacts)
    resistances = entry.resistances if has_impacts else collect_resistances(participants[index])
    new_effects = effects.compute_effects(use.resolution, index, participants[index], resistances)
    concentration = actor.sheet.conditions.get(CONCENTRATING) if actor else None
    is_held = concentration and concentration.concentration_id == use.concentration_id
    had_condition = any(impact.condition for impact in entry.applied_effects.impacts)
    if use.revision and use.concentration_id and not (is_held or had_condition):
        # The caster's concentration ended while the condition waited.
        new_effects = effects.remove_conditions(new_effects)
    if entry.protects_conditions and any(impact.condition for impact in new_effects.impacts):
        actor_id = use.entries[ACTOR_INDEX].participant_id
        new_effects = effects.block_replacing_conditions(
            new_effects, entry.applied_effects, participants[index], actor_id
        )
    is_due = entry.consent is Consent.GIVEN or not new_effects.needs_consent
    return replace(entry, resistances=resistances, effects=new_effects, is_applied=is_due)


def _record_dice(context: TableContext, use: ActionUse, actor: Participant | None) -> ActionUse:
    if not context.has_unrecorded_roll:
        return use
    title = use.resolution.name + " (added dice)" * bool(use.rolls)
    if actor and actor.foe:
        title = f"{actor.name}: {title}"
    roll = record_roll(context, RollMetadata(title), actor.character if actor else None)
    return replace(use, rolls=(*use.rolls, RollReference(roll.number, roll.fingerprint)))


def _revert_participant(participant: Participant, target_patch: TargetPatch | None) -> Participant:
    if target_patch is None:
        return participant
    advice = f"{participant.name} has changed too much since this action. Use /track instead."
    try:
        reversal = undo.revert_patch(participant.evaluator, target_patch.patch)
    except undo.UndoConflictError:
        raise UserError(advice) from None
    if reversal.overridden_resources:
        raise UserError(advice)
    return participant.replace_sheet(reversal.sheet)


def _keep_patches(
    context: TableContext, use: ActionUse, record: UndoRecord, old_patches: dict[int, TargetPatch]
) -> None:
    """Add `old_patches`, of the sheets that this change did not recompute, to `record`."""
    patches = merge_target_patches(old_patches.values(), record.patches)
    player_id = None if use.rolls else record.player_id
    record = replace(record, patches=patches, player_id=player_id)
    save_card_state(context, record, player_id or use.user_id, ONE_MONTH)


def _format_event(use: ActionUse, entry: ParticipantEntry, *, is_actor: bool) -> str:
    damage, healing = entry.effects.total_damage, entry.effects.total_healing
    details = [*[f"{damage} damage"] * bool(damage), *[f"{healing} healing"] * bool(healing)]
    details += entry.changes
    text = f"{'used' if is_actor else 'applied'} {use.resolution.name}"
    return f"{text}: {', '.join(details)}" if details else text
