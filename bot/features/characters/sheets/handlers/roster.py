"""Handlers for switching characters, and for confirmed retirement, deletion and draft removal."""

from bot.features.characters.handlers import refresh_owner_card, show_character
from bot.features.characters.sheets import routes
from bot.features.characters.sheets.cards.roster import (
    build_deletion_prompt,
    build_discard_prompt,
    build_removal_card,
    build_retirement_prompt,
)
from bot.features.characters.sheets.service import roster as roster_service
from bot.ui.components import build_message_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


async def switch_character(context: InteractionContext, character_name: str) -> None:
    view_model = await roster_service.switch_character(context.caller, character_name)
    await show_character(context, view_model)


async def prompt_retirement(context: InteractionContext, character_name: str | None) -> None:
    view_model = await roster_service.find_playable_character(context.caller, character_name)
    await context.update_or_send_ephemeral(build_retirement_prompt(view_model))


@handle_component(routes.RETIRE_CHARACTER)
async def retire_character(context: InteractionContext, character_id: int) -> None:
    view_model = await roster_service.retire_character(context.caller, character_id)
    card = build_removal_card(view_model, f"{view_model.character.name} is retired.")
    await show_character(context, view_model, card)


async def prompt_deletion(context: InteractionContext, character_name: str | None) -> None:
    view_model = await roster_service.find_controlled_character(context.caller, character_name)
    await context.update_or_send_ephemeral(build_deletion_prompt(view_model))


@handle_component(routes.DELETE_CHARACTER)
async def delete_character(context: InteractionContext, character_id: int) -> None:
    view_model = await roster_service.delete_character(context.caller, character_id)
    card = build_removal_card(view_model, "The character is deleted.")
    await show_character(context, view_model, card)


@handle_component(routes.PROMPT_DRAFT_DISCARD)
async def prompt_draft_discard(context: InteractionContext) -> None:
    draft = await roster_service.get_discardable_draft(
        context.caller, int(context.selected_values[0])
    )
    await context.send_ephemeral(build_discard_prompt(draft))


@handle_component(routes.DISCARD_DRAFT)
async def discard_draft(context: InteractionContext, character_id: int) -> None:
    view_model = await roster_service.discard_draft(context.caller, character_id)
    await show_character(context, view_model, build_message_card("The draft is discarded."))
    await refresh_owner_card(context, view_model)
