"""Handlers for the buttons on a turn notice that save scrolling up to the fight's card."""

from bot.features.combat import routes
from bot.features.combat.handlers.fights import show_fight, update_public_messages
from bot.features.combat.service import fights, turns
from bot.ui.components import build_message_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


@handle_component(routes.SHOW_FIGHT)
async def handle_show_button(context: InteractionContext, fight_key: int) -> None:
    await turns.require_active_fight(context.caller, fight_key)
    await show_fight(context)


@handle_component(routes.END_FROM_NOTICE)
async def handle_end_fight_button(context: InteractionContext, fight_key: int) -> None:
    view = await fights.set_fight_ended(context.caller, fight_key, ended=True)
    if context.source_reference:
        await context.edit_message(context.source_reference, build_message_card("Turn ended."))
    await update_public_messages(context, view)
