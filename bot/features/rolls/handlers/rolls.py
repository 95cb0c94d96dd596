"""Handlers for public and hidden rolls and checks."""

from collections.abc import Awaitable

from bot.features.characters.handlers import build_character_card
from bot.features.characters.sheets import routes as sheet_routes
from bot.features.characters.sheets.service import display as display_service
from bot.features.rolls import routes, service
from bot.features.rolls.cards import build_hidden_roll_card, build_roll_card
from bot.features.rolls.service import RollViewModel
from bot.ui.card_updates import edit_or_repost_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.redelivery import apply_or_get_original
from bot.ui.router import handle_component
from bot.ui.text import format_mention
from rules.rolls.model import CheckParameters, Visibility

_POST_FAILURE_HINT = "The roll stands, and /dice log shows it."


async def handle_roll_command(
    context: InteractionContext, input_text: str, visibility: Visibility
) -> None:
    operation = service.roll_dice(context.caller, input_text, visibility)
    await _send_roll(context, await _roll_or_get_original(context, operation))


async def handle_check_command(
    context: InteractionContext,
    character_name: str | None,
    requested_check: CheckParameters,
    visibility: Visibility,
) -> None:
    operation = service.roll_named_check(
        context.caller, character_name, requested_check, visibility
    )
    await _send_roll(context, await _roll_or_get_original(context, operation))


async def handle_random_command(
    context: InteractionContext, table_name: str, visibility: Visibility
) -> None:
    operation = service.roll_random_table(context.caller, table_name, visibility)
    await _send_roll(context, await _roll_or_get_original(context, operation))


@handle_component(sheet_routes.ROLL_SHEET_CHECK)
async def handle_sheet_check_select(
    context: InteractionContext, character_id: int, _select_index: int
) -> None:
    character_view = await display_service.get_sheet_view(context.caller, character_id)
    view = await _roll_or_get_original(
        context, service.roll_sheet_check(context.caller, character_id, context.selected_values[0])
    )
    # A select keeps its value until the message is edited, and cannot submit the same value twice.
    await context.update_or_send_ephemeral(build_character_card(character_view))
    await _send_roll(context, view)


@handle_component(routes.ROLL_AGAIN)
async def handle_roll_again_button(
    context: InteractionContext, roll_id: int, visibility: Visibility
) -> None:
    operation = service.repeat_roll(context.caller, roll_id, visibility)
    await _send_roll(context, await _roll_or_get_original(context, operation))


@handle_component(routes.VIEW_ROLL)
async def handle_view_button(context: InteractionContext, roll_id: int) -> None:
    await show_recorded_roll(context, roll_id)


async def show_recorded_roll(context: InteractionContext, roll_id: int) -> None:
    view = await service.get_roll(context.caller, roll_id)
    if view.may_reveal and context.source_reference and not context.is_source_ephemeral:
        # The stored reference may have expired, or be missing for a roll from 0.1.0.
        await service.save_placeholder(context.caller, view.roll, context.source_reference)
    await context.send_ephemeral(build_roll_card(view.roll, may_reveal=view.may_reveal))


@handle_component(routes.REVEAL_ROLL)
async def handle_reveal_button(context: InteractionContext, roll_id: int) -> None:
    revealed_roll = await service.reveal_roll(context.caller, roll_id)
    note = f"Revealed by {format_mention(context.caller.user_id)}" * revealed_roll.was_hidden
    card = build_roll_card(revealed_roll.roll, note=note)
    reference = context.source_reference
    if context.is_source_ephemeral:
        await context.update_or_send_ephemeral(card)
        if not revealed_roll.was_hidden:
            return
        reference = revealed_roll.placeholder_reference
        if reference and reference.channel_id != context.channel_id:
            await context.edit_message(reference, card)
            reference = None
    await edit_or_repost_card(context, card, reference, failure_advice=_POST_FAILURE_HINT)


def _roll_or_get_original(
    context: InteractionContext, operation: Awaitable[RollViewModel]
) -> Awaitable[RollViewModel]:
    return apply_or_get_original(operation, lambda: service.get_original_result(context.caller))


async def _send_roll(context: InteractionContext, view: RollViewModel) -> None:
    roll = view.roll
    if roll.visibility is Visibility.PUBLIC:
        await context.send_public(
            build_roll_card(roll, saved=view.saved), failure_advice=_POST_FAILURE_HINT
        )
        return
    # Respond ephemerally first, because a public response exposes the command's options.
    blind_notice = f"Roll {roll.number} is made. Only GMs can see it."
    await context.send_ephemeral(build_roll_card(roll) if view.is_visible else blind_notice)
    placeholder_card = build_hidden_roll_card(roll)
    if reference := await context.send_public(placeholder_card, failure_advice=_POST_FAILURE_HINT):
        await service.save_placeholder(context.caller, roll, reference)
