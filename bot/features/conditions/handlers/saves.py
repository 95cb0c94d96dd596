"""Handlers for the buttons of death saves and concentration saves."""

from bot.application.caller import ChangedSheets
from bot.features.characters.handlers import build_character_card
from bot.features.characters.sheets import routes as sheet_routes
from bot.features.characters.sheets.service import display as display_service
from bot.features.conditions.cards import build_closed_prompt, build_save_prompt
from bot.features.conditions.service import saves as saves_service
from bot.features.rolls.cards import build_roll_card
from bot.features.rolls.service import RollViewModel
from bot.ui.card_updates import edit_or_repost_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import ChangeListener, handle_component
from rules.sheet.concentration import get_pending_saves
from rules.sheet.model import DeathSaveTally

_POST_FAILURE_HINT = "The roll stands, and /dice log shows it."


@handle_component(sheet_routes.ROLL_DEATH_SAVE)
async def handle_death_save_button(
    context: InteractionContext, character_id: int, tally: DeathSaveTally
) -> None:
    participant, view = await saves_service.roll_death_save(context.caller, character_id, tally)
    if view is None:
        await context.send_ephemeral(build_save_prompt(participant))
    else:
        await _post_roll(context, character_id, view)


@handle_component(sheet_routes.ROLL_CONCENTRATION_SAVE)
async def handle_concentration_button(
    context: InteractionContext, participant_id: int, pending_count: int
) -> None:
    caster, view = await saves_service.roll_concentration_save(
        context.caller, participant_id, pending_count
    )
    if view is None:
        await context.send_ephemeral(build_save_prompt(caster))
    elif context.is_source_ephemeral:
        await _post_roll(context, participant_id, view)
    else:
        card = build_roll_card(view.roll, saved=view.saved)
        await edit_or_repost_card(
            context, card, context.source_reference, failure_advice=_POST_FAILURE_HINT
        )


@ChangeListener
async def update_save_prompts(
    context: InteractionContext, table_id: int, changed_sheets: ChangedSheets
) -> None:
    """Close the outdated prompts for concentration saves, and post one for each that is due."""
    if not changed_sheets.caster_ids:
        return
    caller = context.caller
    for caster, references in await saves_service.delete_prompts(
        caller, table_id, changed_sheets.caster_ids
    ):
        for reference in references:
            if reference != context.source_reference:  # The source now shows the roll.
                await context.try_edit_message(reference, build_closed_prompt(caster))
        if get_pending_saves(caster.sheet) and (
            new_reference := await context.send_public(
                build_save_prompt(caster), failure_advice="/sheet offers the concentration save."
            )
        ):
            await saves_service.store_prompt(caller, caster, new_reference)


async def _post_roll(context: InteractionContext, character_id: int, view: RollViewModel) -> None:
    if context.is_source_ephemeral and character_id > 0:
        sheet_view = await display_service.get_sheet_view(context.caller, character_id)
        await context.update_or_send_ephemeral(build_character_card(sheet_view))
    card = build_roll_card(view.roll, saved=view.saved)
    await context.send_public(card, failure_advice=_POST_FAILURE_HINT)
