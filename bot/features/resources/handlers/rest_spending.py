"""Handlers for spending a resource from a rest's card."""

from bot.features.characters.handlers import update_request_cards
from bot.features.resources import routes
from bot.features.resources.cards.rest_spending import build_spending_card
from bot.features.resources.service import rest_spending as spending_service
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


@handle_component(routes.SPEND_RESOURCE)
async def handle_spend_button(
    context: InteractionContext, rest_id: int, character_id: int, cost_index: int
) -> None:
    await _spend_resource(context, rest_id, character_id, cost_index)


@handle_component(routes.SELECT_SPENDING)
async def handle_spend_select(context: InteractionContext, rest_id: int, _index: int) -> None:
    character_id, cost_index = map(int, context.selected_values[0].split())
    await _spend_resource(context, rest_id, character_id, cost_index)


async def _spend_resource(
    context: InteractionContext, rest_id: int, character_id: int, cost_index: int
) -> None:
    view = await spending_service.spend_resource(context.caller, rest_id, character_id, cost_index)
    await context.send_public(build_spending_card(view), failure_advice="/sheet shows the change.")
    await update_request_cards(context, view.character_view)
