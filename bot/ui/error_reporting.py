"""Report errors from commands, components and modals to the user."""

import asyncio
import logging
from typing import cast

from discord import ButtonStyle, ComponentType, Message

from bot.application import rejected_submissions
from bot.application.errors import (
    DuplicateInteractionError,
    NoCharacterError,
    ObsoleteControlError,
)
from bot.ui.components import (
    MAX_COMPONENTS,
    AccentColor,
    Card,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_container,
    build_section,
    walk_components,
)
from bot.ui.interaction_context import InteractionContext
from bot.ui.route import SEPARATOR
from bot.ui.shared_routes import REOPEN_MODAL, SHOW_HELP
from bot.ui.text import escape_markdown, get_utf16_length
from rules.common.errors import UserError
from rules.dice import DiceError

log = logging.getLogger(__name__)

_DUPLICATE_DELAY_SECONDS = 1
_MAX_COMBINED_TEXT_LENGTH = 3900


async def report_error(context: InteractionContext, error: Exception) -> None:
    """Report `error` ephemerally, with a Fix button if it rejected a modal submission."""
    if isinstance(error, DuplicateInteractionError):
        await wait_for_original_response()
        await context.send_ephemeral(str(error))
        return
    text = (
        _format_user_error(error)
        if isinstance(error, UserError)
        else _log_unexpected_error(context, error)
    )
    disables_button = isinstance(error, ObsoleteControlError) and _is_public_click(context)
    if disables_button:
        await context.defer_response()  # Keeps the source message readable through the token.
    if any(context.modal_values.values()) and not context.caller.has_saved:
        await _send_fix_prompt(context, text)
    else:
        value_lines = _format_modal_values(context) if context.prefill_values else []
        needs_help = isinstance(error, NoCharacterError)
        buttons = build_button_rows(build_button("What next?", SHOW_HELP()) if needs_help else None)
        await context.send_ephemeral(
            build_card(text, *value_lines, buttons, accent=AccentColor.DANGER)
        )
    if disables_button:
        await _disable_source_button(context)


async def echo_modal_values(context: InteractionContext) -> None:
    """Send the submitted values back to the user, because the modal's card is stale."""
    if value_lines := _format_modal_values(context):
        await context.send_ephemeral(
            build_card("That form no longer applies.", *value_lines, accent=AccentColor.DANGER)
        )


async def wait_for_original_response() -> None:
    """Delay, so that the process that saved the change responds first.

    During a deployment, two processes receive each interaction.
    """
    await asyncio.sleep(_DUPLICATE_DELAY_SECONDS)


def _format_user_error(error: UserError) -> str:
    pointer = error.pointer if isinstance(error, DiceError) else ""
    return escape_markdown(str(error)) + (
        f"\n```\n{pointer.replace('`', 'ˋ')}\n```" if pointer else ""
    )


def _log_unexpected_error(context: InteractionContext, error: Exception) -> str:
    """Log `error` with a reference code, and return the message for the user."""
    reference = f"{context.caller.interaction_id:x}"[-10:]
    log.error("Unexpected error, reference %s", reference, exc_info=error)
    save_status = "Your change was saved." if context.caller.has_saved else "Nothing was changed."
    return (
        f"Something went wrong on my side. {save_status} If it happens again, give the bot's"
        f" host this reference: `{reference}`"
    )


def _is_public_click(context: InteractionContext) -> bool:
    return context.source_reference is not None and not context.is_source_ephemeral


async def _disable_source_button(context: InteractionContext) -> None:
    """Disable the pressed button of a public card that no stored state refers to any more."""
    # The interaction's copy predates an edit that any process has made since the click.
    containers = _extract_containers(await context.fetch_source_message())
    reference = context.source_reference
    # An edit of this process may still be queued.
    if reference is None or context.is_card_outdated(reference, Card(containers)):
        return
    for component in walk_components(containers):
        is_button = component["type"] == ComponentType.button.value
        if is_button and component.get("custom_id") == context.custom_id:
            component["disabled"] = True
            await context.try_edit_message(reference, Card(containers))
            return


async def _send_fix_prompt(context: InteractionContext, text: str) -> None:
    try:
        await rejected_submissions.save_rejected_submission(
            context.caller, context.custom_id, context.modal_values
        )
    except UserError:
        await context.send_ephemeral(
            build_card(text, *_format_modal_values(context), accent=AccentColor.DANGER)
        )
        return
    fix_button = build_button(
        "Fix", REOPEN_MODAL(context.caller.interaction_id), style=ButtonStyle.primary
    )
    notice = build_container(build_section(text, fix_button), accent=AccentColor.DANGER)
    source_message = context.interaction.message if context.is_source_ephemeral else None
    source_components = _extract_containers(source_message)
    combined_components = [*source_components, notice]
    if len(combined_components) > 1 and _fits_in_message(combined_components):
        await context.update_or_send_ephemeral(Card(combined_components))
    else:
        await context.send_ephemeral(Card([notice]))


def _format_modal_values(context: InteractionContext) -> list[str]:
    lines = [
        f"**{escape_markdown(label)}:** {escape_markdown(', '.join(values))}"
        for label, values in context.get_labelled_values()
        if values
    ]
    return lines and ["You typed:", *lines]


def _extract_containers(source_message: Message | None) -> list[Component]:
    """Return the containers of `source_message`, unless it has files.

    An earlier error notice and the table name are excluded.
    """
    if source_message is None or source_message.attachments:
        return []
    components = [
        cast("Component", message_component.to_dict())
        for message_component in source_message.components
    ]
    return [
        top_level
        for top_level in components
        if top_level["type"] == ComponentType.container.value
        and not any(
            descendant.get("custom_id", "").startswith(REOPEN_MODAL.name + SEPARATOR)
            for descendant in walk_components([top_level])
        )
    ]


def _fits_in_message(components: list[Component]) -> bool:
    all_components = list(walk_components(components))
    text_length = sum(
        get_utf16_length(component.get("content", "")) for component in all_components
    )
    return len(all_components) <= MAX_COMPONENTS and text_length <= _MAX_COMBINED_TEXT_LENGTH
