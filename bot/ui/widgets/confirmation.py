"""Confirmation prompt for an action that cannot be undone."""

from discord import ButtonStyle

from bot.ui.components import (
    AccentColor,
    Card,
    build_button,
    build_button_rows,
    build_card,
    build_message_card,
)
from bot.ui.interaction_context import InteractionContext
from bot.ui.route import CustomId
from bot.ui.router import handle_component
from bot.ui.shared_routes import CANCEL


def build_confirmation_card(
    question: str, consequence: str, label: str, custom_id: CustomId
) -> Card:
    """Build a card with a confirm button for `custom_id` and a Cancel button.

    `question` and `consequence` are markdown.
    """
    buttons = build_button_rows(
        build_button(label, custom_id, style=ButtonStyle.danger),
        build_button("Cancel", CANCEL()),
    )
    return build_card(f"### {question}", consequence, buttons, accent=AccentColor.DANGER)


@handle_component(CANCEL)
async def cancel_confirmation(context: InteractionContext) -> None:
    await context.update_or_send_ephemeral(build_message_card("Cancelled. Nothing was changed."))
