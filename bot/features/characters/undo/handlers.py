"""The handler of every Undo button that reverts a change to a sheet."""

from bot.features.characters.handlers import update_request_cards
from bot.features.characters.undo import routes, service
from bot.features.characters.undo.cards import build_undone_card
from bot.ui.card_updates import edit_or_repost_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


@handle_component(routes.UNDO)
async def handle_undo_button(context: InteractionContext, undo_id: int) -> None:
    await show_undone_card(context, await service.undo_operation(context.caller, undo_id))


async def show_undone_card(context: InteractionContext, view: service.UndoViewModel) -> None:
    card = build_undone_card(view)
    if context.is_source_ephemeral:
        await context.update_or_send_ephemeral(card)
    else:
        await edit_or_repost_card(
            context, card, context.source_reference, failure_advice="/sheet shows the change."
        )
    for character_view in view.character_views:
        await update_request_cards(context, character_view)
