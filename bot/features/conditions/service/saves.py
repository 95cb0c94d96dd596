"""Roll death saves and concentration saves from their buttons."""

from collections.abc import Collection
from copy import replace

from bot.application.card_state import ONE_WEEK, save_card_state
from bot.application.roll_recording import record_roll
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, idempotent_write
from bot.features.conditions.state import SavePrompt
from bot.features.participants.service import lookup
from bot.features.participants.service.saving import SheetChange, save_changes
from bot.features.rolls.service import RollViewModel, roll_and_apply_check
from rules.character.request import MessageReference
from rules.checks import survival_saves
from rules.combat.participants import Participant
from rules.rolls.model import CheckParameters, Visibility
from rules.sheet.concentration import get_pending_saves
from rules.sheet.model import DeathSaveTally
from storage.queries import card_states


@deduplicated_write
async def roll_death_save(
    context: TableContext, character_id: int, displayed_tally: DeathSaveTally
) -> tuple[Participant, RollViewModel | None]:
    """Roll unless the tally has changed since it was displayed, as after a double tap."""
    participant = await lookup.get_participant(context, character_id)
    lookup.require_control(context, participant)
    name = survival_saves.find_due_death_save(participant.evaluator)
    if not (name and participant.character) or participant.sheet.death_saves != displayed_tally:
        return participant, None
    return participant, await roll_and_apply_check(
        context, participant.character, CheckParameters(name), Visibility.PUBLIC
    )


@deduplicated_write
async def roll_concentration_save(
    context: TableContext, participant_id: int, displayed_count: int
) -> tuple[Participant, RollViewModel | None]:
    """Roll unless fewer than `displayed_count` saves are pending, as after a double tap."""
    participant = await lookup.get_participant(context, participant_id)
    lookup.require_control(context, participant)
    if len(get_pending_saves(participant.sheet)) < max(displayed_count, 1):
        return participant, None
    sheet, metadata = survival_saves.roll_concentration_save(
        participant.evaluator, context.roll_recorder
    )
    prefix = f"Concentration of {participant.name}" if participant.foe else "Concentration"
    metadata = replace(metadata, title=f"{prefix}: {metadata.title}", check=None)
    roll = record_roll(context, metadata, participant.character)
    saved = await save_changes(
        context,
        [SheetChange(participant, sheet, "rolled a concentration save")],
        "Concentration save",
        is_gm_only=True,
    )
    view = RollViewModel(roll, is_visible=True, may_reveal=False, saved=saved)
    return saved.participants[participant_id], view


@idempotent_write
async def delete_prompts(
    context: TableContext, table_id: int, caster_ids: Collection[int]
) -> list[tuple[Participant, list[MessageReference]]]:
    """Delete the stored prompts of `caster_ids`, and return each caster with their cards."""
    context.select_table(table_id, "save")
    cards_by_id: dict[int, list[MessageReference]] = {key: [] for key in caster_ids}
    channel_id = context.caller.channel_hierarchy_ids[0]
    for prompt in await card_states.list_states(context.tx, table_id, SavePrompt):
        # A foe's id is unique only within its channel.
        is_same_scope = prompt.caster_id > 0 or prompt.card.channel_id == channel_id
        if prompt.caster_id in cards_by_id and is_same_scope:
            cards_by_id[prompt.caster_id].append(prompt.card)
            card_states.delete_state(context.tx, table_id, prompt)
    casters = await lookup.load_participants(context, caster_ids)
    return [(caster, cards_by_id[key]) for key, caster in casters.items()]


@idempotent_write
async def store_prompt(context: TableContext, caster: Participant, card: MessageReference) -> None:
    prompt = SavePrompt(card.message_id, caster.id, card)
    save_card_state(context, prompt, caster.player_id or context.user_id, ONE_WEEK)
