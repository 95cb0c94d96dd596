"""Handlers for /party."""

from bot.features.characters.handlers import (
    build_character_card,
    refresh_owner_card,
    update_request_cards,
)
from bot.features.characters.sheets import routes
from bot.features.characters.sheets.cards.party import build_party_card
from bot.features.characters.sheets.service import display as display_service
from bot.features.characters.sheets.service import party as party_service
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


async def show_party(context: InteractionContext, page: int = 0) -> None:
    party = await party_service.get_party_view(context.caller, page)
    await context.update_or_send_ephemeral(build_party_card(party))


@handle_component(routes.SHOW_PARTY_PAGE)
async def show_party_page(context: InteractionContext, page: int) -> None:
    await show_party(context, page)


@handle_component(routes.SHOW_MEMBER_SHEET)
async def show_member_sheet(context: InteractionContext) -> None:
    character_id = int(context.selected_values[0])
    view_model = await display_service.get_sheet_view(context.caller, character_id)
    await context.send_ephemeral(build_character_card(view_model))


@handle_component(routes.ACKNOWLEDGE_ERASURES)
async def acknowledge_erasures(context: InteractionContext, table_id: int, count: int) -> None:
    view_models = await party_service.acknowledge_erasures(context.caller, table_id, count)
    await show_party(context)
    for view_model in view_models:
        await update_request_cards(context, view_model)
        await refresh_owner_card(context, view_model)
