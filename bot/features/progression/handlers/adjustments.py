"""Handlers for /gm adjust."""

from bot.application.caller import Caller
from bot.features.characters.handlers import update_request_cards
from bot.features.progression.cards.adjustments import build_adjustment_card
from bot.features.progression.service import adjustments as adjustments_service
from bot.ui.card_updates import HISTORY_HINT
from bot.ui.interaction_context import InteractionContext


async def handle_adjust_command(
    context: InteractionContext, character_name: str, value_name: str, change_text: str, reason: str
) -> None:
    view = await adjustments_service.adjust_sheet(
        context.caller, character_name, value_name, change_text, reason
    )
    await context.send_public(
        build_adjustment_card(view, context.caller.user_id), failure_advice=HISTORY_HINT
    )
    await update_request_cards(context, view.sheet_change.character_view)


async def get_adjustable_choices(
    caller: Caller, character_name: str | None
) -> list[tuple[str, str]]:
    return await adjustments_service.list_adjustable_values(caller, character_name)
