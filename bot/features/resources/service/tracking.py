"""Apply changes to a character's resources."""

from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass

from bot.application.card_state import ONE_WEEK, save_card_state
from bot.application.errors import ObsoleteControlError
from bot.application.roll_recording import record_roll
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.service import CharacterViewModel
from bot.features.participants.service import lookup
from bot.features.participants.service.saving import SheetChange, save_changes
from bot.features.participants.service.status import StatusChange
from bot.features.resources.state import TrackedChange
from rules.combat import tracking
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.common.text import normalize_whitespace
from rules.dice import format_notation
from rules.rolls.model import Roll, RollMetadata, Visibility
from rules.sheet import resources
from rules.sheet.change_words import translate_change_words
from rules.sheet.resources import ChangeExpression, Direction
from storage.queries import card_states, rolls


@dataclass(frozen=True, slots=True)
class TrackingViewModel:
    participant: Participant
    tracked_change: TrackedChange
    roll: Roll | None = None
    character_views: Sequence[CharacterViewModel] = ()
    status_changes: Sequence[StatusChange] = ()


@deduplicated_write
async def track_resource(
    context: TableContext, participant_name: str | None, resource: str, input_text: str
) -> TrackingViewModel:
    """Apply `input_text` to `resource`, or store it as pending if it has no direction."""
    participant = await lookup.resolve_participant(context, participant_name)
    lookup.require_control(context, participant)
    resource = tracking.resolve_resource(participant, resource)
    input_text = translate_change_words(participant.evaluator, resource, input_text)
    requested_change = resources.parse_change(participant.evaluator, input_text)
    tracked_change = TrackedChange(
        context.caller.interaction_id, participant.id, resource, normalize_whitespace(input_text)
    )
    if requested_change.direction is not None:
        return await _apply_change(context, participant, tracked_change, requested_change)
    _save_change(context, participant, tracked_change)
    return TrackingViewModel(participant, tracked_change)


@deduplicated_write
async def apply_pending_change(
    context: TableContext, change_id: int, direction: Direction
) -> TrackingViewModel:
    """Apply the pending change `change_id` in `direction`."""
    participant, tracked_change = await _load_change(context, change_id)
    if tracked_change.applied_change is not None:
        raise UserError("That change is already made. Use /track for another.")
    tracking.resolve_resource(participant, tracked_change.resource)
    requested_change = resources.parse_change(participant.evaluator, tracked_change.input_text)
    return await _apply_change(
        context, participant, tracked_change, replace(requested_change, direction=direction)
    )


@read_transaction
async def get_original_result(context: TableContext, change_id: int) -> TrackingViewModel:
    """Return the stored result of `change_id`, for an interaction that Discord delivered again."""
    participant, tracked_change = await _load_change(context, change_id)
    roll = await _load_change_roll(context, tracked_change)
    return TrackingViewModel(participant, tracked_change, roll)


async def _apply_change(
    context: TableContext,
    participant: Participant,
    tracked_change: TrackedChange,
    requested_change: ChangeExpression,
) -> TrackingViewModel:
    visibility = Visibility.PUBLIC if participant.player_id else Visibility.BLIND
    context.set_roll_visibility(visibility)
    update = tracking.apply_change(
        participant, tracked_change.resource, requested_change, context.roll_recorder
    )
    *absorbed_changes, applied_change = update.changes
    description = ", ".join(str(change) for change in update.changes if change.amount)
    roll = None
    if context.has_unrecorded_roll:
        metadata = RollMetadata(
            f"Tracking {applied_change.resource}", notation=format_notation(requested_change.amount)
        )
        roll = record_roll(context, metadata, participant.character, visibility)
    tracked_change = replace(
        tracked_change,
        applied_change=applied_change,
        absorbed_changes=tuple(absorbed_changes),
        roll_id=roll.interaction_id if roll else None,
    )
    _save_change(context, participant, tracked_change)
    if participant.foe and participant.foe.maximum != applied_change.maximum:
        description = description or str(applied_change)
    if update.sheet.death_saves != participant.sheet.death_saves:
        description = description or f"damage at 0 {applied_change.resource}"
    if not description:
        return TrackingViewModel(participant, tracked_change, roll)
    damage = tracking.compute_damage(participant, update)
    saved = await save_changes(
        context,
        [SheetChange(participant, update.sheet, f"tracked {description}", damage)],
        description,
        is_gm_only=roll is not None,
        undo_id=tracked_change.id,
    )
    return TrackingViewModel(
        saved.participants[participant.id],
        tracked_change,
        roll,
        saved.character_views,
        saved.status_changes,
    )


async def _load_change(context: TableContext, change_id: int) -> tuple[Participant, TrackedChange]:
    tracked_change = await card_states.get_state(
        context.tx, context.table.id, TrackedChange, change_id
    )
    if tracked_change is None:
        raise ObsoleteControlError(
            "That change is too old, or was made at another table. Use /track instead."
        )
    participant = await lookup.get_participant(context, tracked_change.character_id)
    lookup.require_control(context, participant)
    return participant, tracked_change


async def _load_change_roll(context: TableContext, tracked_change: TrackedChange) -> Roll | None:
    if tracked_change.roll_id is None:
        return None
    return await rolls.get_by_interaction(context.tx, context.table.id, tracked_change.roll_id)


def _save_change(
    context: TableContext, participant: Participant, tracked_change: TrackedChange
) -> None:
    save_card_state(context, tracked_change, participant.player_id or context.user_id, ONE_WEEK)
